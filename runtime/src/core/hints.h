// What the runtime tells the compiler about its hot and cold paths.
#pragma once

#define GB_COLD [[gnu::cold]] [[gnu::noinline]]
// For a definition on a hot path: the linker binds calls to it directly, and the compiler may inline it.
#ifdef __ELF__
#define GB_DIRECT __attribute__((visibility("protected")))
#else
#define GB_DIRECT
#endif
#define GB_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), true)
#define GB_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), false)
#define GB_ASSUME(condition) ((condition) ? void() : __builtin_unreachable())
