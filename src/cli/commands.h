/* The commands. Each takes the arguments from its own name on, and returns the exit status. */
#ifndef BK_CLI_COMMANDS_H
#define BK_CLI_COMMANDS_H

int bk_run_command(int argc, char **argv);
int bk_build_command(int argc, char **argv);
int bk_diff_command(int argc, char **argv);
int bk_check_command(int argc, char **argv);
int bk_test_command(int argc, char **argv);
int bk_stats_command(int argc, char **argv);
int bk_dodge_command(int argc, char **argv);
int bk_import_command(int argc, char **argv);
int bk_new_command(int argc, char **argv);
int bk_fmt_command(int argc, char **argv);
int bk_lsp_command(int argc, char **argv);
int bk_dap_command(int argc, char **argv);

/* In bosskit-viewer. */
int bk_play_command(int argc, char **argv);
int bk_render_command(int argc, char **argv);

#endif
