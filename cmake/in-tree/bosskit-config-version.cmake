# Any version that an example asks for is the one that is being built.
set(PACKAGE_VERSION_COMPATIBLE TRUE)
