// What all samples share: a Lua state, a script, and a frame loop.
#pragma once

struct lua_State;

/// Runs the script that the command line names, after `openBindings`. If the script returns a function, that is called
/// once a frame with the frame's length, for as long as it returns true. Returns the program's exit code.
int runScript(int argc, char** argv, int (*openBindings)(lua_State*));
