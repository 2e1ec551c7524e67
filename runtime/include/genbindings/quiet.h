// For generated code: silences warnings about what the bound headers chose, which a binding cannot help.
// It has no include guard, because it is used between a push and a pop.
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#pragma GCC diagnostic ignored "-Wdeprecated-copy"
#pragma GCC diagnostic ignored "-Woverloaded-virtual"
#pragma GCC diagnostic ignored "-Wignored-qualifiers"
#pragma GCC diagnostic ignored "-Wunused-parameter"
#pragma GCC diagnostic ignored "-Wunused-result"
#pragma GCC diagnostic ignored "-Wnonnull"
#pragma GCC diagnostic ignored "-Wextra"
#ifdef __clang__
#pragma clang diagnostic ignored "-Wnullability-completeness"
#endif
