// Reads the exception tables of the Itanium C++ ABI, as the first phase of a throw would.
#include "unwinding.h"

#include <cstring>
#include <string_view>
#include <typeinfo>

#include "system.h"

namespace genbindings::detail {
namespace {

enum class Verdict { Passes, Caught, CatchAll, Terminates };

struct TableReader {
    static constexpr unsigned kOmitted = 0xFF;

    template <class T>
    std::intptr_t fixed() {
        T value;
        std::memcpy(&value, std::exchange(at, at + sizeof value), sizeof value);
        return static_cast<std::intptr_t>(value);
    }

    std::intptr_t leb128(bool isSigned) {
        std::uintptr_t value = 0;
        unsigned shift = 0;
        do {
            value |= std::uintptr_t{*at & 0x7FU} << shift;
            shift += 7;
        } while ((*at++ & 0x80U) != 0);
        if (isSigned && (at[-1] & 0x40U) != 0) value |= ~std::uintptr_t{0} << shift;
        return static_cast<std::intptr_t>(value);
    }

    /// Of a DWARF pointer encoding that has a fixed size.
    static std::size_t sizeOf(unsigned encoding) {
        return (encoding & 7U) == 0 ? sizeof(void*) : std::size_t{1} << ((encoding & 7U) - 1);
    }

    std::intptr_t number(unsigned encoding) {
        if ((encoding & 7U) == 1) return leb128((encoding & 8U) != 0);
        if (sizeOf(encoding) == 2) return (encoding & 8U) != 0 ? fixed<std::int16_t>() : fixed<std::uint16_t>();
        if (sizeOf(encoding) == 4) return (encoding & 8U) != 0 ? fixed<std::int32_t>() : fixed<std::uint32_t>();
        return fixed<std::int64_t>();
    }

    const void* pointer(unsigned encoding) {
        constexpr unsigned kRelative = 0x10;
        constexpr unsigned kIndirect = 0x80;
        const std::intptr_t origin = (encoding & kRelative) != 0 ? reinterpret_cast<std::intptr_t>(at) : 0;
        const std::intptr_t value = number(encoding);
        if (value == 0) return nullptr;
        const auto* target = reinterpret_cast<const void*>(origin + value);  // NOLINT(performance-no-int-to-ptr)
        return (encoding & kIndirect) != 0 ? *static_cast<const void* const*>(target) : target;
    }

    const unsigned char* at;
};

/// By mangled name, which is there even without RTTI.
Verdict judgeHandler(const std::type_info& type, const std::exception_ptr& cause) {
    const std::string_view name = type.name();
    if (name == "N11genbindings6detail8BoundaryE" || (cause && platform::catches(type, cause))) return Verdict::Caught;
    if (name != "N11genbindings11ScriptErrorE" && name != "St13runtime_error" && name != "St9exception")
        return Verdict::Passes;
    if (!cause) return Verdict::Caught;
    // It may be all that protects a destructor, and GCC's tables do not always show one.
    return platform::kMatchesHandlers ? Verdict::Terminates : Verdict::Passes;
}

Verdict judgeHandlers(TableReader action, const unsigned char* types, unsigned typeEncoding,
                      const std::exception_ptr& cause) {
    for (;;) {
        const std::intptr_t filter = action.leb128(true);
        if (filter < 0) return Verdict::Terminates;  // an exception specification
        if (filter > 0) {
            TableReader entry{types - static_cast<std::size_t>(filter) * TableReader::sizeOf(typeEncoding)};
            const auto* type = static_cast<const std::type_info*>(entry.pointer(typeEncoding));
            if (type == nullptr) return Verdict::CatchAll;
            if (const Verdict verdict = judgeHandler(*type, cause); verdict != Verdict::Passes) return verdict;
        }
        const std::intptr_t next = TableReader(action).leb128(true);
        if (next == 0) return Verdict::Passes;
        action.at += next;
    }
}

Verdict judgeFrame(const platform::Frame& frame, const std::exception_ptr& cause) {
    TableReader table{frame.table};
    if (table.at == nullptr) return Verdict::Passes;
    const auto call = static_cast<std::intptr_t>(frame.returnAddress - 1 - frame.start);
    if (const unsigned encoding = *table.at++; encoding != TableReader::kOmitted) table.number(encoding);
    const unsigned typeEncoding = *table.at++;
    const std::intptr_t typesOffset = typeEncoding != TableReader::kOmitted ? table.leb128(false) : 0;
    const unsigned char* types = table.at + typesOffset;
    const unsigned encoding = *table.at++;
    const std::intptr_t length = table.leb128(false);
    const unsigned char* actions = table.at + length;
    std::intptr_t catchAll = 0;
    while (table.at < actions) {
        const std::intptr_t start = table.number(encoding);
        const std::intptr_t end = start + table.number(encoding);
        const std::intptr_t pad = table.number(encoding);
        const std::intptr_t action = table.leb128(false);
        const Verdict verdict = pad != 0 && action != 0
                                    ? judgeHandlers({actions + action - 1}, types, typeEncoding, cause)
                                    : Verdict::Passes;
        if (call >= start && call < end) {
            if (verdict != Verdict::CatchAll) return verdict;
            if (!platform::kGuardsWithCatchAll) return Verdict::Passes;  // it may throw on
            catchAll = pad;
        } else if (catchAll != 0 && end > catchAll && verdict == Verdict::Passes) {
            return verdict;  // a real `catch (...)` is followed by a call that may throw, where Clang's guard is not
        }
    }
    return Verdict::Terminates;
}

}  // namespace

GB_COLD bool canUnwind(const std::exception_ptr& cause) noexcept {
    const auto caller = reinterpret_cast<std::uintptr_t>(GB_RETURN_ADDRESS());  // in the last frame to be skipped
    bool begun = false;
    Verdict verdict = Verdict::Passes;
    platform::walkFrames([&](const platform::Frame& frame) {
        if (begun) verdict = judgeFrame(frame, cause);
        begun = begun || frame.returnAddress == caller;
        return verdict == Verdict::Passes;
    });
    return verdict != Verdict::Terminates;
}

}  // namespace genbindings::detail
