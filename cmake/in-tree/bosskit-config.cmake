# For find_package(bosskit) inside this build, which already has the targets.
