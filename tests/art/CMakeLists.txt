# The town's art takes half a minute to paint, so .ci/run has a step of its own for it.
bk_add_command_test(art_skeith tests/art/regenerate examples/skeith/art make_art.py)
