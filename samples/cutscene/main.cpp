#include "cutscene.hpp"
#include "host/script_host.h"

int main(int argc, char** argv) { return runScript(argc, argv, register_all_cutscene); }
