/* src/base is the plumbing that all the tools share; it knows nothing of scripts. Start here, with
 * where files come from. text_file.h turns their bytes into text, buffer.h builds text, and
 * atomic_file.h writes it out safely.
 *
 * The compiler and the model reader get every file through a bk_files that their caller gives
 * them, so that an editor can supply unsaved buffers and a game or a browser needs no disk.
 * Wherever one is taken, NULL means bk_disk_files. */
#ifndef BK_BASE_FILES_H
#define BK_BASE_FILES_H

#include "base/text_file.h"

enum { BK_FILE_ID_SIZE = 1024 };

typedef struct bk_files {
    /** Fills a zeroed `file` with the bytes at `path`, or says why not; bk_copy_bytes and
     * bk_fail_to_read do each. A file of more than `limit` bytes is a failure. */
    bool (*read)(void *context, const char *path, size_t limit, bk_text_file *file);
    /** Writes a string that is the same for all paths to one file, and for no other file. If this
     * is NULL or returns false, two paths are one file when bk_tidy_path makes them equal. */
    bool (*identify)(void *context, const char *path, char id[BK_FILE_ID_SIZE]);
    void *context;
} bk_files;

/** The system's own files. */
extern const bk_files bk_disk_files;

/** Reads a file's bytes as they are. Fails if there are more than `limit`. */
bool bk_files_read(const bk_files *files, const char *path, size_t limit, bk_text_file *file);

/** bk_files_read, then bk_decode_text. */
bool bk_files_read_text(const bk_files *files, const char *path, size_t limit, bk_text_file *file);

/** Calls `identify`, if there is one. */
bool bk_files_identify(const bk_files *files, const char *path, char id[BK_FILE_ID_SIZE]);

typedef struct bk_memory_file {
    const char *path;
    const char *bytes;
    size_t length;
} bk_memory_file;

typedef struct bk_memory_folder {
    const bk_memory_file *files;
    size_t count;
    const bk_files *others; /* where the remaining files are; here NULL means that there are none */
} bk_memory_folder;

/** Files that are held in memory. Nothing is copied, so `folder` must outlive their use. */
bk_files bk_memory_files(bk_memory_folder *folder);

#endif
