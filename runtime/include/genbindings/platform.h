// All that is particular to a compiler or a system. The branches for MSVC and Apple follow their documentation, and
// have not been run. The second half is for the runtime's own sources, so that no system header reaches a user's code.
#ifndef GENBINDINGS_PLATFORM_H
#define GENBINDINGS_PLATFORM_H

#include <cstddef>
#include <cstdint>

#if defined(__cpp_rtti) || defined(_CPPRTTI)
#define GB_RTTI 1
#else
#define GB_RTTI 0
#endif

// Whether std::function has target().
#if GB_RTTI || (defined(_GLIBCXX_RELEASE) && _GLIBCXX_RELEASE >= 11)
#define GB_FUNCTION_TARGET 1
#else
#define GB_FUNCTION_TARGET 0
#endif

// A file without exceptions may include every header, but cannot instantiate a template that has to catch.
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define GB_TRY(Dependent) try
#define GB_CATCH(what) catch (what)
#else
#define GB_TRY(Dependent)                                                                               \
    static_assert(sizeof(void (*)(Dependent*)) == 0, "genbindings: compile this file with exceptions"); \
    if (true)
#define GB_CATCH(what) else
#endif

#define GB_PRAGMA(text) _Pragma(#text)

#if defined(__GNUC__) || defined(__clang__)

#define GB_INLINE [[gnu::always_inline]] inline
#define GB_NOINLINE [[gnu::noinline]]
#define GB_COLD [[gnu::cold]] [[gnu::noinline]]
#define GB_FLATTEN [[gnu::flatten]]
#define GB_LIKELY(condition) __builtin_expect(static_cast<bool>(condition), true)
#define GB_UNLIKELY(condition) __builtin_expect(static_cast<bool>(condition), false)
#define GB_ASSUME(condition) ((condition) ? void() : __builtin_unreachable())
#define GB_PREFETCH(address) __builtin_prefetch(address)
#define GB_SIGNATURE __PRETTY_FUNCTION__
#define GB_FRAME_ADDRESS() __builtin_frame_address(0)
#ifdef __wasm__
#define GB_RETURN_ADDRESS() nullptr  // asking would abort
#else
#define GB_RETURN_ADDRESS() __builtin_return_address(0)
#endif

#ifdef __clang__
#define GB_IGNORE_GCC_WARNING(name)
#define GB_IGNORE_CLANG_WARNING(name) GB_IGNORE_WARNING(name)
#else
#define GB_IGNORE_GCC_WARNING(name) GB_IGNORE_WARNING(name)
#define GB_IGNORE_CLANG_WARNING(name)
#endif
#define GB_IGNORE_WARNING(name) GB_PRAGMA(GCC diagnostic ignored name)
#define GB_PUSH_WARNINGS GB_PRAGMA(GCC diagnostic push)
#define GB_POP_WARNINGS GB_PRAGMA(GCC diagnostic pop)
// No warnings about what the bound headers chose, which a binding cannot help.
#define GB_QUIET                                          \
    GB_IGNORE_WARNING("-Wdeprecated-declarations")        \
    GB_IGNORE_WARNING("-Wdeprecated-copy")                \
    GB_IGNORE_WARNING("-Wdelete-non-virtual-dtor")        \
    GB_IGNORE_WARNING("-Woverloaded-virtual")             \
    GB_IGNORE_WARNING("-Wignored-qualifiers")             \
    GB_IGNORE_WARNING("-Wunused-function")                \
    GB_IGNORE_WARNING("-Wunused-parameter")               \
    GB_IGNORE_WARNING("-Wunused-result")                  \
    GB_IGNORE_WARNING("-Wnonnull")                        \
    GB_IGNORE_WARNING("-Wmissing-braces")                 \
    GB_IGNORE_WARNING("-Wmissing-field-initializers")     \
    GB_IGNORE_WARNING("-Wextra")                          \
    GB_IGNORE_CLANG_WARNING("-Wnullability-completeness") \
    GB_IGNORE_GCC_WARNING("-Wnon-template-friend")

#else  // MSVC

#include <intrin.h>

#define GB_INLINE __forceinline
#define GB_NOINLINE __declspec(noinline)
#define GB_COLD  // it may follow [[noreturn]] or precede another specifier, so it is no __declspec
#define GB_FLATTEN
#define GB_LIKELY(condition) static_cast<bool>(condition)
#define GB_UNLIKELY(condition) static_cast<bool>(condition)
#define GB_ASSUME(condition) __assume(condition)
#define GB_PREFETCH(address) static_cast<void>(address)
#define GB_SIGNATURE __FUNCSIG__
#define GB_FRAME_ADDRESS() _AddressOfReturnAddress()
#define GB_RETURN_ADDRESS() _ReturnAddress()

#define GB_PUSH_WARNINGS __pragma(warning(push))
#define GB_POP_WARNINGS __pragma(warning(pop))
// Unused parameters and functions, unreachable code, deprecations, deleting without a virtual destructor.
#define GB_QUIET __pragma(warning(disable : 4100 4505 4702 4834 4996 5205))

#endif

// All three compilers have it, and std::addressof would cost every file <memory>.
#define GB_ADDRESS_OF(object) __builtin_addressof(object)

// Wrappers are many and small, so padding each to 16 bytes would add a tenth to their code.
#if defined(__GNUC__) && __GNUC__ >= 9 && !defined(__clang__) && defined(__x86_64__)
#define GB_WRAPPER [[gnu::aligned(1)]] int
#else
#define GB_WRAPPER int
#endif

#ifdef _WIN32
#define GB_PUBLIC __declspec(dllexport)
#else
#define GB_PUBLIC __attribute__((visibility("default")))
#endif

#ifdef __ELF__
// For a declaration whose address is null if nothing defines it. Only some linkers have that.
#define GB_WEAK __attribute__((weak))
// For a definition on a hot path: the linker binds calls to it directly, and the compiler may inline it.
#define GB_DIRECT __attribute__((visibility("protected")))
#if __has_cpp_attribute(gnu::noplt)
// From a shared object, the function is called straight through the GOT, which saves a jump.
#define GB_NO_PLT(function) [[gnu::noplt]] decltype(function) function
#endif
#else
#define GB_DIRECT
#endif

namespace genbindings::platform {

/// The position of the lowest bit that is set. There must be one.
inline int lowestBit(unsigned bits) {
#if defined(__GNUC__) || defined(__clang__)
    return __builtin_ctz(bits);
#else
    unsigned long position = 0;
    _BitScanForward(&position, bits);
    return static_cast<int>(position);
#endif
}

/// Stores 16 bytes at once. A processor stalls on reading as one what has just been written in parts.
GB_INLINE void storeTogether(void* address, std::uint64_t first, std::uint64_t second) {
#if defined(__GNUC__) || defined(__clang__)
    using Pair [[gnu::vector_size(16), gnu::aligned(1), gnu::may_alias]] = std::uint64_t;
    *static_cast<Pair*>(address) = Pair{first, second};
#else
    static_cast<std::uint64_t*>(address)[0] = first;
    static_cast<std::uint64_t*>(address)[1] = second;
#endif
}

/// The complete object of a polymorphic one, or null where only RTTI could tell.
template <class T>
void* completeObject([[maybe_unused]] T* object) {
#if GB_RTTI || !defined(_MSC_VER)
    return dynamic_cast<void*>(object);
#else
    return nullptr;
#endif
}

}  // namespace genbindings::platform

#endif

#if defined(GENBINDINGS_NEEDS_SYSTEM) && !defined(GENBINDINGS_PLATFORM_SYSTEM_H)
#define GENBINDINGS_PLATFORM_SYSTEM_H

#include "genbindings/hide_macros.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <thread>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "genbindings/restore_macros.h"

#ifdef _MSC_VER
struct lua_longjmp {};  // what a Lua built as C++ throws a pointer to; a handler matches it by name
#else
#include <cxxabi.h>
#endif

#if defined(_LIBCPPABI_VERSION) && !defined(__GLIBCXX__)
// NOLINTBEGIN(bugprone-reserved-identifier): part of the ABI, which this library exports but does not declare
namespace __cxxabiv1 {
struct __cxa_eh_globals;
extern "C" __cxa_eh_globals* __cxa_get_globals();
}  // namespace __cxxabiv1
// NOLINTEND(bugprone-reserved-identifier)
#endif

#if defined(__linux__) || defined(__APPLE__)
#include <pthread.h>
#endif

#if defined(__EMSCRIPTEN__)
#include <emscripten/stack.h>
#elif defined(_WIN32)
// As <windows.h> declares them, without its macros.
struct HINSTANCE__;  // NOLINT(bugprone-reserved-identifier)
extern "C" __declspec(dllimport) int __stdcall GetModuleHandleExW(unsigned long, const wchar_t*, HINSTANCE__**);
namespace genbindings::platform {
using PointerSized = std::conditional_t<sizeof(void*) == 8, unsigned long long, unsigned long>;
}
extern "C" __declspec(dllimport) void __stdcall GetCurrentThreadStackLimits(genbindings::platform::PointerSized*,
                                                                            genbindings::platform::PointerSized*);
#elif __has_include(<dlfcn.h>)
#include <dlfcn.h>
#endif

#if (defined(__ELF__) || defined(__APPLE__)) && !defined(__arm__) && !defined(__USING_SJLJ_EXCEPTIONS__)
#define GENBINDINGS_DWARF_FRAMES
#include <unwind.h>
#elif defined(__SEH__) && defined(__x86_64__) && !defined(_MSC_VER)
#define GENBINDINGS_SEH_FRAMES
#include <unwind.h>  // which includes <windows.h>
#endif

#ifdef __ELF__
// NOLINTBEGIN(bugprone-reserved-identifier): AddressSanitizer's, if the program has it
extern "C" [[gnu::weak]] void* __asan_get_current_fake_stack();
extern "C" [[gnu::weak]] void* __asan_addr_is_in_fake_stack(void* stack, void* address, void** begin, void** end);
// NOLINTEND(bugprone-reserved-identifier)
#endif

namespace genbindings::platform {

#if defined(__linux__) && defined(__x86_64__)
using ThreadId = void*;
/// The thread's control block: one load, where std::this_thread::get_id() is a call into the C library.
inline ThreadId thisThread() {
    ThreadId id = nullptr;
    asm volatile("mov{q %%fs:0, %0| %0, qword ptr fs:[0]}" : "=r"(id));
    return id;
}
#else
using ThreadId = std::thread::id;
inline ThreadId thisThread() { return std::this_thread::get_id(); }
#endif

/// Keeps the shared object that holds this address loaded until the process ends.
inline void keepLoaded([[maybe_unused]] const void* address) {
#if defined(_WIN32)
    constexpr unsigned long kPin = 1;
    constexpr unsigned long kFromAddress = 4;
    HINSTANCE__* library = nullptr;
    GetModuleHandleExW(kPin | kFromAddress, static_cast<const wchar_t*>(address), &library);
#elif defined(RTLD_NODELETE) && !defined(__EMSCRIPTEN__)
    Dl_info library;
    if (dladdr(address, &library) != 0) dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
#endif
}

/// Where a variable is among the frames. AddressSanitizer may keep it elsewhere.
inline std::uintptr_t stackPosition(const void* address) {
#ifdef __ELF__
    if (void* stack = __asan_get_current_fake_stack != nullptr ? __asan_get_current_fake_stack() : nullptr) {
        if (void* real = __asan_addr_is_in_fake_stack(stack, const_cast<void*>(address), nullptr, nullptr))
            address = real;
    }
#endif
    return reinterpret_cast<std::uintptr_t>(address);
}

/// The end of this thread's stack that its oldest frames are at, or 0.
inline std::uintptr_t findStackBase() {
#if defined(__APPLE__)
    return reinterpret_cast<std::uintptr_t>(pthread_get_stackaddr_np(pthread_self()));
#elif defined(__EMSCRIPTEN__)
    return emscripten_stack_get_base();
#elif defined(_WIN32)
    PointerSized lowest = 0;
    PointerSized highest = 0;
    GetCurrentThreadStackLimits(&lowest, &highest);
    return highest;
#elif defined(__linux__)
    pthread_attr_t attributes;
    if (pthread_getattr_np(pthread_self(), &attributes) != 0) return 0;
    void* lowest = nullptr;
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &lowest, &size);
    pthread_attr_destroy(&attributes);
    const auto start = reinterpret_cast<std::uintptr_t>(lowest);
    return stackPosition(GB_FRAME_ADDRESS()) - start < size ? start + size : 0;  // or else this is a fiber
#else
    return 0;
#endif
}

/// Writes the name of a std::type_info as C++ spells it.
inline void demangle(const char* name, char* text, std::size_t size) {
#ifdef _MSC_VER
    std::snprintf(text, size, "%s", name);
#else
    char* readable = abi::__cxa_demangle(name, nullptr, nullptr, nullptr);
    std::snprintf(text, size, "%s", readable != nullptr ? readable : name);
    std::free(readable);
#endif
}

/// Inside a catch block: whether the exception is an error of a Lua built as C++.
inline bool caughtLuaJump() noexcept {
#ifdef _MSC_VER
    try {
        throw;
    } catch (lua_longjmp*) {
        return true;
    } catch (...) {
        return false;
    }
#else
    return std::strstr(abi::__cxa_current_exception_type()->name(), "lua_longjmp") != nullptr;
#endif
}

/// Replaces this thread's list of the exceptions that are being handled, and returns the former one.
inline void* exchangeCaughtExceptions([[maybe_unused]] void* list) noexcept {
#if defined(__GLIBCXX__) || (defined(_LIBCPPABI_VERSION) && !defined(__EMSCRIPTEN__))
    return std::exchange(*reinterpret_cast<void**>(abi::__cxa_get_globals()), list);  // the ABI puts it first
#else
    return nullptr;
#endif
}

#ifdef __GLIBCXX__
inline constexpr bool kMatchesHandlers = true;
/// Whether a handler for that type takes the exception.
inline bool catches(const std::type_info& handler, const std::exception_ptr& exception) {
    void* object = nullptr;
    return handler.__do_catch(exception.__cxa_exception_type(), &object, 1);
}
#else
inline constexpr bool kMatchesHandlers = false;
inline bool catches(const std::type_info& /*handler*/, const std::exception_ptr& /*exception*/) { return false; }
#endif

#ifdef __clang__
inline constexpr bool kGuardsWithCatchAll = true;
#else
inline constexpr bool kGuardsWithCatchAll = false;  // GCC leaves the calls that must not throw out of its table
#endif

/// A running function, for the exception tables of the Itanium C++ ABI.
struct Frame {
    std::uintptr_t returnAddress;
    std::uintptr_t start;
    const unsigned char* table;  // or null
};

/// Shows `visit` each frame, from the innermost, while it returns true. Shows none where the platform does not tell.
template <class Visit>
void walkFrames([[maybe_unused]] Visit visit) {
#if defined(GENBINDINGS_DWARF_FRAMES)
    const auto step = [](_Unwind_Context* frame, void* context) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): some unwinders return an integer
        const auto* table = reinterpret_cast<const unsigned char*>(_Unwind_GetLanguageSpecificData(frame));
        const bool goesOn =
            (*static_cast<Visit*>(context))({_Unwind_GetIP(frame), _Unwind_GetRegionStart(frame), table});
        return goesOn ? _URC_NO_REASON : _URC_NORMAL_STOP;
    };
    _Unwind_Backtrace(step, &visit);
#elif defined(GENBINDINGS_SEH_FRAMES)
    CONTEXT context;
    RtlCaptureContext(&context);
    DWORD64 image = 0;
    while (RUNTIME_FUNCTION* function = RtlLookupFunctionEntry(context.Rip, &image, nullptr)) {
        const DWORD64 address = context.Rip;
        void* table = nullptr;
        DWORD64 frame = 0;
        const bool handles =
            RtlVirtualUnwind(UNW_FLAG_EHANDLER, image, address, function, &context, &table, &frame, nullptr) != nullptr;
        // Another compiler's handler has tables of another format. These begin by leaving out the landing pads' base.
        const bool known = handles && *static_cast<unsigned char*>(table) == 0xFF;
        if (!visit({address, image + function->BeginAddress, known ? static_cast<unsigned char*>(table) : nullptr}))
            return;
    }
#endif
}

}  // namespace genbindings::platform

#endif
