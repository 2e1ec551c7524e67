// C callbacks. Their user data is a token, because C may call one after its state has closed.
#include "genbindings/c_callback.h"

#include <map>
#include <mutex>

namespace genbindings::detail {
namespace {

struct Tokens {
    std::mutex mutex;
    std::map<std::uintptr_t, Reference> functions;
    std::uintptr_t last = 0;
};

/// Never destroyed, since a static destructor may still call back.
Tokens& tokens() {
    static auto* all = new Tokens();
    return *all;
}

/// Lua owns one for each registration, and a keeper keeps it like any object.
class Registration {
public:
    explicit Registration(Reference function) {
        const std::lock_guard lock(tokens().mutex);
        token_ = ++tokens().last;
        tokens().functions.emplace(token_, std::move(function));
    }
    Registration(const Registration&) = delete;
    Registration& operator=(const Registration&) = delete;
    ~Registration() {
        const std::lock_guard lock(tokens().mutex);
        tokens().functions.erase(token_);
    }
    void* token() const { return reinterpret_cast<void*>(token_); }  // NOLINT(performance-no-int-to-ptr)

private:
    std::uintptr_t token_ = 0;
};

}  // namespace

void* registerCCallback(Call& call, int position) {
    const int index = call.stackIndex(position);
    if (!hasFunction(call, index)) return nullptr;
    Reference function(call, index);
    forbidUnwinding(function);
    call.flags |= kHoldsObjects;
    const auto* registration = ::new (call.storage<Registration>()) Registration(std::move(function));
    call.adopt();
    lua_replace(call.L, index);
    return registration->token();
}

Reference findCCallback(void* token) {
    const std::lock_guard lock(tokens().mutex);
    const auto found = tokens().functions.find(reinterpret_cast<std::uintptr_t>(token));
    return found != tokens().functions.end() ? found->second : Reference();
}

}  // namespace genbindings::detail
