#include "scope.h"

#include "../core/errors.h"
#include "../core/link.h"
#include "../core/protect.h"
#include "../lifetime/creation.h"
#include "genbindings/genbindings.h"
#include "open_state.h"

namespace genbindings::detail {

Scope::Scope(lua_State* thread) {
    enter(stateOf(thread), thread);
    claimThread(*state->link);
}

GB_DIRECT void Scope::enter(State& owner, lua_State* thread) {
    L = thread;
    state = &owner;
    outer = std::exchange(owner.current, this);
    binding = nullptr;
    overload = nullptr;
    selfObject = nullptr;
    selfHandle = nullptr;
    path = nullptr;
    base = count = 0;
    flags = kHoldsObjects | kArgumentsEscape | owner.slotAccess;
    operandMask = 0;
    checkedIndex = 0;
    created = nullptr;
}

GB_DIRECT Scope::~Scope() {
    if (state == nullptr) return;
    if (GB_UNLIKELY(created != nullptr)) abandonCreated(*this);
    if (GB_UNLIKELY(flags & kNeedsFinish)) finishTemporaries(*this, true);
    state->current = outer;
}

GB_COLD void Scope::pushCurrentError() {
    if (caughtForeignError()) return;
    if (platform::caughtLuaJump()) throw;
    pushError(*this, std::current_exception());
}

int runGuarded(lua_State* L, int (*body)(Call&, void*), void* context) {
    int results = 0;
    guarded(L, [&](Call& call) { results = body(call, context); });
    return results;
}

}  // namespace genbindings::detail
