/* Prints the name of the first error in each line of standard input, which is a whole script. */
#include <bosskit/binding.h>
#include <stdio.h>
#include <string.h>

static void add_text(bk_script *script, const char *path, const char *text) {
    bk_script_add_file(script, path, text, strlen(text));
}

int main(void) {
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        bk_script *script = bk_script_new("main.boss");
        if (!script) return 1;
        add_text(script, "main.boss", line);
        add_text(script, "broken.xml", "<bulletml><action");
        add_text(script, "broken.obj", "v 0 0 0\nf 1 2 9\n");
        bk_script_compile(script);
        bk_script_diagnostic found = {0};
        for (uint32_t i = 0; !found.is_error && bk_script_get_diagnostic(script, i, &found); i++)
            continue;
        printf("%s: %s", found.is_error ? found.code : "no error", line);
        bk_script_free(script);
    }
    return 0;
}
