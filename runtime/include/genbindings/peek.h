// Lets generated code look at a private member. An explicit instantiation may name one:
//
//     namespace { struct Tag; }
//     template struct genbindings::Grant<Tag, &Node::children_>;
//     ... gb::peek<Tag>(node).size() ...
#pragma once
#include "genbindings/hide_macros.h"

#include "genbindings/platform.h"

namespace genbindings {

GB_PUSH_WARNINGS
GB_QUIET
template <class Tag>
struct Granted {
    friend constexpr auto memberOf(Granted);
};

template <class Tag, auto Member>
struct Grant {
    friend constexpr auto memberOf(Granted<Tag>) { return Member; }
};
GB_POP_WARNINGS

template <class Tag>
constexpr auto granted() {
    return memberOf(Granted<Tag>());
}

template <class Tag, class Object>
auto& peek(Object& object) {
    return object.*memberOf(Granted<Tag>());
}

}  // namespace genbindings

#include "genbindings/restore_macros.h"
