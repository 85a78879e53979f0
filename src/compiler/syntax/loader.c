/* Finds, reads and parses the main script and all that it uses. */
#include "base/path.h"
#include "compiler/source/std_files.h"
#include "compiler/syntax/parser.h"

#include <string.h>

/* What makes two uses the same, however their paths are spelt. */
typedef struct identity {
    const char *file;  /* interned: from bk_files_identify, or else the tidy path */
    const char *actor; /* a BulletML file may be used under several names */
} identity;

typedef struct loader {
    bk_sources *sources;
    bk_nodes declarations;
    identity *seen; /* by file */
    uint32_t seen_count;
    uint32_t depth;
} loader;

static void load_use(loader *load, const bk_node *use);

static const char *intern(bk_sources *sources, const char *text) {
    return bk_intern(sources, text, strlen(text));
}

static const char *file_name(const char *path) {
    return path + bk_folder_length(path);
}

static const char *beside(bk_sources *sources, const char *file, const char *path) {
    if (bk_is_absolute_path(path)) return path;
    return bk_format(sources, "%.*s%s", (int)bk_folder_length(file), file, path);
}

static const char *tidy(bk_sources *sources, const char *path) {
    size_t size = strlen(path) + 1;
    char *copy = memcpy(bk_allocate(sources, size), path, size);
    bk_tidy_path(copy);
    return intern(sources, copy);
}

static identity identify(bk_sources *sources, const char *path, const char *actor) {
    char id[BK_FILE_ID_SIZE];
    bool known = bk_files_identify(sources->file_system, path, id);
    return (identity){known ? intern(sources, id) : tidy(sources, path), actor};
}

static bool is_same(identity a, identity b) {
    return a.file == b.file && a.actor == b.actor;
}

/* The tidy path, unless a symbolic link makes that another file. */
static const char *shortest_path(bk_sources *sources, const char *path) {
    const char *tidied = tidy(sources, path);
    bool same = is_same(identify(sources, tidied, NULL), identify(sources, path, NULL));
    return same && *tidied ? tidied : path;
}

/* The file's index if it has been read; else the one that it would get. */
static uint32_t index_of(const loader *load, identity file) {
    uint32_t index = 0;
    while (index < load->seen_count && !is_same(load->seen[index], file)) index++;
    return index;
}

/* If it is, the caller adds the file next. */
static bool is_new(loader *load, identity file) {
    if (index_of(load, file) < load->seen_count) return false;
    BK_PUSH(load->sources, load->seen, load->seen_count) = file;
    return true;
}

static uint32_t add_file(bk_sources *sources, bk_source_file file) {
    BK_PUSH(sources, sources->files, sources->file_count) = file;
    return sources->file_count - 1;
}

static void parse(loader *load, uint32_t file) {
    bk_nodes parsed = bk_parse_file(load->sources, file, BK_PARSE_TREE).declarations;
    for (uint32_t i = 0; i < parsed.count; i++) {
        bk_node *node = parsed.items[i];
        if (node->kind == BK_NODE_USE) {
            load_use(load, node);

        } else {
            bk_append_node(load->sources, &load->declarations, node);
        }
    }
}

/* Replaces a BulletML file's text with the script that it becomes. */
static bool import(bk_sources *sources, uint32_t file, const char *bytes, size_t length,
                   const bk_node *use) {
    if (!sources->importer) {
        bk_error(sources, BK_E_BAD_USE, use ? use->at : (bk_position){.file = file}, NULL,
                 "this program was built without BulletML");
        return false;
    }
    const char *script = sources->importer(sources, file, bytes, length, use ? use->name : NULL);
    if (!script) return false;
    sources->files[file].imported = true;
    sources->files[file].text = script;
    sources->files[file].length = strlen(script);
    return true;
}

/* Fills in a file's text, from `bytes` or else from its path. `use` is NULL for the main script. */
static bool read_source(bk_sources *sources, uint32_t file, const char *bytes, const bk_node *use) {
    const char *path = sources->files[file].path;
    bk_note_input(sources, path, true);
    bk_text_file content = {.length = bytes ? strlen(bytes) : 0};
    if (!bytes) {
        bk_files_read(sources->file_system, path, BK_MAX_SOURCE_BYTES, &content);
        bytes = bk_adopt_text(sources, &content);
    }
    size_t length = content.length;
    const char *problem = content.problem;
    const char *text = NULL;
    if (length > BK_MAX_SOURCE_BYTES) {
        problem = bk_format(sources, "it is over the limit of %d bytes", BK_MAX_SOURCE_BYTES);
    } else if (bytes) {
        bk_decode_text(&content, bytes, length);
        text = bk_adopt_text(sources, &content);
    }
    if (!text) {
        bk_error(sources, BK_E_CANNOT_READ, use ? use->at : (bk_position){.file = file}, NULL,
                 "cannot read %s: %s", use ? path : "it", problem);
        return false;
    }
    sources->files[file].text = text;
    sources->files[file].length = content.length;
    return !bk_is_bulletml_path(path) || import(sources, file, bytes, length, use);
}

static const bk_std_file *find_standard(const char *name) {
    for (const bk_std_file *file = bk_std_files; file->name; file++) {
        if (strcmp(file->name, name) == 0) return file;
    }
    return NULL;
}

static void load_standard(loader *load, const bk_std_file *file) {
    /* No interned path is at the address of the table's. */
    if (!is_new(load, (identity){.file = file->path})) return;
    bk_source_file source = {.path = file->path,
                             .relative = file->path,
                             .text = (const char *)file->text,
                             .length = file->length,
                             .standard = true};
    parse(load, add_file(load->sources, source));
}

static void use_library(loader *load, const bk_node *use) {
    const bk_std_file *found = find_standard(use->name);
    if (found) {
        load_standard(load, found);
        return;
    }
    bk_suggestion suggestion = {.wanted = use->name};
    for (const bk_std_file *file = bk_std_files; file->name; file++) {
        bk_suggest(&suggestion, file->name);
    }
    const char *hint = bk_suggestion_hint(load->sources, &suggestion);
    bk_error(load->sources, BK_E_BAD_USE, use->at,
             hint ? hint : "a file of your own is `use \"name.boss\"`",
             "the standard library has no `%s`", use->name);
}

static void add_alias(bk_sources *sources, const bk_node *use, uint32_t file) {
    const bk_file_alias *first = bk_find_alias(sources, use->at.file, use->name, strlen(use->name));
    if (first && first->file != file)
        bk_error(sources, BK_E_DUPLICATE_NAME, use->at, NULL, "`%s` already names %s", use->name,
                 sources->files[first->file].path);
    if (!first)
        BK_PUSH(sources, sources->aliases, sources->alias_count) =
            (bk_file_alias){use->name, use->at.file, file, use};
}

static void use_file(loader *load, const bk_node *use) {
    bk_sources *sources = load->sources;
    bool is_pattern = bk_is_bulletml_path(use->a->name);
    if (is_pattern && !use->name) {
        bk_error(sources, BK_E_BAD_USE, use->at, "such as `use \"spiral.xml\" as Spiral`",
                 "a BulletML file needs a name");
        return;
    }
    const bk_source_file *user = &sources->files[use->at.file];
    bk_source_file source = {
        .path = shortest_path(sources, beside(sources, user->path, use->a->name)),
        .relative = tidy(sources, beside(sources, user->relative, use->a->name)),
        .text = "",
        .apart = use->name && !is_pattern};
    identity wanted = identify(sources, source.path, is_pattern ? use->name : NULL);
    uint32_t file = index_of(load, wanted);
    if (file == sources->file_count && load->depth >= BK_MAX_USE_DEPTH) {
        bk_error(sources, BK_E_TOO_LARGE, use->at, "use it from the main script instead",
                 "files use each other more than %d deep", BK_MAX_USE_DEPTH);
        return;
    }
    if (source.apart) add_alias(sources, use, file);
    if (!is_new(load, wanted)) {
        sources->files[file].apart &= source.apart;
        return;
    }
    add_file(sources, source);
    load->depth++;
    if (read_source(sources, file, NULL, use)) parse(load, file);
    load->depth--;
}

static void load_use(loader *load, const bk_node *use) {
    if (use->a) {
        use_file(load, use);
    } else {
        use_library(load, use);
    }
}

bk_nodes bk_load(bk_sources *sources, const char *path, const char *text) {
    loader load = {.sources = sources};
    const bk_std_file *prelude = find_standard("prelude");
    if (prelude) load_standard(&load, prelude);
    path = intern(sources, path);
    is_new(&load, identify(sources, path, NULL));
    sources->main_file =
        add_file(sources, (bk_source_file){.path = path, .relative = file_name(path), .text = ""});
    if (read_source(sources, sources->main_file, text, NULL)) parse(&load, sources->main_file);

    return load.declarations;
}
