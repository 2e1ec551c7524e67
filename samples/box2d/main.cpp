#include "host/script_host.h"

// Declared in box2d.hpp, which exists only in the build folder.
int register_all_box2d(lua_State* L);

int main(int argc, char** argv) { return runScript(argc, argv, register_all_box2d); }
