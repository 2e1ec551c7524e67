// What objects hold outside themselves, for the collector's pace.
//
// A weight is an estimate that takes constant time: the ends of a container stand for all its elements.
#pragma once
#include "genbindings/hide_macros.h"

#include <array>
#include <functional>
#include <iterator>
#include <memory>
#include <optional>
#include <variant>

#include "genbindings/call.h"
#include "genbindings/peek.h"

namespace genbindings {
namespace detail {

template <class T, class = void>
inline constexpr bool kAllocates = false;
template <class T>
inline constexpr bool
    kAllocates<T, std::void_t<typename T::allocator_type, std::enable_if_t<!std::is_void_v<typename T::value_type>>,
                              decltype(std::declval<const T&>().size()), decltype(std::declval<const T&>().begin())>> =
        true;
template <class T, class = void>
inline constexpr bool kAdapts = false;
template <class T>
inline constexpr bool kAdapts<
    T, std::void_t<typename T::container_type, typename T::value_type, decltype(std::declval<const T&>().size())>> =
    true;
template <class T, class = void>
inline constexpr bool kReserves = false;
template <class T>
inline constexpr bool kReserves<T, std::void_t<decltype(std::declval<const T&>().capacity())>> = true;
template <class T, class = void>
inline constexpr bool kIsSized = false;
template <class T>
inline constexpr bool kIsSized<T, std::void_t<decltype(sizeof(T))>> = true;

/// Each tag has been granted a member that holds something, or a method that gives its class's weight.
template <class... Tags>
class Scale {
public:
    template <class T>
    std::size_t weigh(const T& value) {
        std::size_t weight = 0;
        if constexpr (kAllocates<T>) {
            weight = weighContainer(value);
        } else if constexpr (kAdapts<T>) {
            weight = value.size() * sizeof(typename T::value_type);
        }
        if constexpr (std::is_class_v<T>) ((weight += weighMember(value, memberOf(Granted<Tags>()))), ...);
        return weight;
    }

    template <class T, std::size_t N>
    std::size_t weigh(const T (&items)[N]) {
        return weighEnds(items[0], items[N - 1], N);
    }
    template <class T, std::size_t N>
    std::size_t weigh(const std::array<T, N>& items) {
        return N != 0 ? weighEnds(items.front(), items.back(), N) : 0;
    }
    template <class T>
    std::size_t weigh(const std::optional<T>& value) {
        return value ? weigh(*value) : 0;
    }
    template <class First, class Second>
    std::size_t weigh(const std::pair<First, Second>& pair) {
        return weigh(pair.first) + weigh(pair.second);
    }
    template <class... Ts>
    std::size_t weigh(const std::variant<Ts...>& value) {
        return value.valueless_by_exception()
                   ? 0
                   : std::visit([this](const auto& item) { return this->weigh(item); }, value);
    }
    template <class T, class Deleter>
    std::size_t weigh(const std::unique_ptr<T, Deleter>& pointer) {
        if constexpr (std::is_pointer_v<decltype(pointer.get())>) return weighPointee(pointer.get());
        return 0;
    }
    template <class T>
    std::size_t weigh(const std::shared_ptr<T>& pointer) {
        return pointer.use_count() == 1 ? weighPointee(pointer.get()) : 0;
    }

private:
    static constexpr std::size_t kNodeOverhead = 4 * sizeof(void*);

    template <class T, class Member, class Owner>
    std::size_t weighMember([[maybe_unused]] const T& object, [[maybe_unused]] Member Owner::* member) {
        if constexpr (!std::is_convertible_v<const T*, const Owner*>) {
            return 0;
        } else if constexpr (std::is_function_v<Member>) {
            const auto bytes = std::invoke(member, const_cast<T&>(object));
            return bytes > 0 ? static_cast<std::size_t>(bytes) : 0;
        } else {
            return weigh(object.*member);
        }
    }

    template <class T>
    std::size_t weighPointee([[maybe_unused]] const T* pointee) {
        if constexpr (kIsSized<std::conditional_t<std::is_void_v<T>, int[], T>>) {
            if (pointee != nullptr && steps_-- > 0) return sizeof(T) + weigh(*pointee);
        }
        return 0;
    }

    template <class T>
    std::size_t weighEnds(const T& first, const T& last, std::size_t count) {
        if (std::is_scalar_v<T> || steps_-- <= 0) return 0;
        const std::size_t one = weigh(first);
        return count == 1 ? one : (one + weigh(last)) / 2 * count;
    }

    template <class Container>
    std::size_t weighContainer(const Container& items) {
        using Element = typename Container::value_type;
        using Category = typename std::iterator_traits<decltype(items.begin())>::iterator_category;
        const auto count = static_cast<std::size_t>(items.size());
        std::size_t weight = count * sizeof(Element);
        if constexpr (kReserves<Container>) weight = static_cast<std::size_t>(items.capacity()) * sizeof(Element);
        if constexpr (!std::is_base_of_v<std::random_access_iterator_tag, Category>) weight += count * kNodeOverhead;
        if constexpr (std::is_class_v<Element> && std::is_reference_v<decltype(*items.begin())>) {
            if (count == 0) return weight;
            auto last = items.begin();
            if constexpr (std::is_base_of_v<std::bidirectional_iterator_tag, Category>) last = std::prev(items.end());
            weight += weighEnds(*items.begin(), *last, count);
        }
        return weight;
    }

    int steps_ = 32;  // into elements and pointees, of which a tree has no end
};

}  // namespace detail

/// For ClassInfo::weigh. The tags name the members to look at, of T and of all that it holds; see peek.h.
template <class T, class... Tags>
std::size_t weigh(const void* object) {
    GB_TRY(T) {
        return detail::Scale<Tags...>().weigh(*static_cast<const T*>(object));
    } GB_CATCH(const std::exception&) {  // from a method that gives the weight
        return 0;
    }
}

/// Charges the collector for what `self` gains during this call. It goes before the C++ call.
void mayGrow(Call& call);

}  // namespace genbindings

#include "genbindings/restore_macros.h"
