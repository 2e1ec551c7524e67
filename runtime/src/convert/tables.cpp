#include "tables.h"

#include <algorithm>

#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/handles.h"
#include "../core/protect.h"
#include "genbindings/aggregates.h"
#include "genbindings/containers.h"

namespace genbindings::detail {
namespace {

constexpr int kCostOfExtraKey = 8;

/// Lets a call run another wrapper in its midst.
class Detour {
public:
    Detour(Call& call, unsigned set, unsigned cleared)
        : call_(call),
          selfObject_(call.selfObject),
          selfHandle_(std::exchange(call.selfHandle, nullptr)),
          base_(call.base),
          count_(call.count),
          changed_(set | cleared),
          flags_(call.flags & changed_) {
        call.flags = (call.flags | set) & ~cleared;
        if (selfHandle_ != nullptr && (call.operandMask & 1U) == 0) {  // it is still in use
            call.operands[0] = selfHandle_;
            call.operandMask |= 1U;
        }
    }
    Detour(const Detour&) = delete;
    Detour& operator=(const Detour&) = delete;
    ~Detour() {
        call_.selfObject = selfObject_;
        call_.selfHandle = selfHandle_;
        call_.base = base_;
        call_.count = count_;
        call_.flags = (call_.flags & ~changed_) | flags_;
    }

private:
    Call& call_;
    void* selfObject_;
    Handle* selfHandle_;
    int base_;
    int count_;
    unsigned changed_;
    unsigned flags_;
};

const Overload* defaultConstructor(const Class& cls) {
    if (cls.constructors == nullptr) return nullptr;
    const List<Overload>& all = cls.constructors->overloads;
    const Overload* found =
        std::find_if(all.begin(), all.end(), [](const Overload& one) { return one.minArguments == 0; });
    return found != all.end() ? found : nullptr;
}

bool isData(const FieldBinding& field) { return (field.getter.flags & (kMethod | kProperty)) == kMethod; }

/// Counts `position` down through the fields, the bases' first.
FieldBinding* fieldByPosition(const Class& cls, std::int64_t& position) {
    for (const Ancestor& base : cls.ancestors) {
        FieldBinding* found = base.distance == 1 ? fieldByPosition(*base.cls, position) : nullptr;
        if (found != nullptr) return found;
    }
    for (FieldBinding* field : cls.ownFields) {
        if ((field->setter.flags & kPositional) != 0 && --position == 0) return field;
    }
    return nullptr;
}

FieldBinding* fieldAt(const Class& cls, lua_State* L, int keyIndex) {
    if (std::int64_t position = 0; (cls.flags & kAggregate) != 0 && lua::readWholeNumber(L, keyIndex, position)) {
        return position > 0 ? fieldByPosition(cls, position) : nullptr;
    }
    if (lua_type(L, keyIndex) != LUA_TSTRING) return nullptr;
    std::size_t length = 0;
    const char* name = lua_tolstring(L, keyIndex, &length);
    FieldBinding* field = cls.field(name, length);
    return field != nullptr && isData(*field) ? field : nullptr;
}

/// Needs Lua errors to be allowed. The table is on top of the stack.
void copyFields(Call& call, Class& cls, void* object) {
    for (std::size_t i = 0; i < cls.allFields.size(); ++i) {  // NOLINT(modernize-loop-convert): Lua code may run
        const FieldBinding& field = *cls.allFields[i];
        if (!isData(field)) continue;
        call.selfObject = cls.ancestor(field.binding.owner->key)->locate(object);
        field.getter.wrapper(call);
        lua_setfield(call.L, -2, field.key);
    }
}

/// The table of a derived class passes for its base, as the object would.
bool isFieldOfDerived(const Class& cls, lua_State* L, int keyIndex) {
    return (cls.flags & kTableForm) != 0 &&
           std::any_of(cls.descendants.begin(), cls.descendants.end(), [&](const Class* derived) {
               return (derived->flags & kTableForm) != 0 && fieldAt(*derived, L, keyIndex) != nullptr;
           });
}

void readFields(Call& call, Class& cls, void* object, Nested& nested) {
    const Detour detour(call, kInTable, kConverting);
    lua_State* L = call.L;
    const int top = lua_gettop(L);
    nested.atKey(top + 1);
    for (lua_pushnil(L); lua_next(L, nested.table) != 0; lua_settop(L, top + 1)) {
        const FieldBinding* field = fieldAt(cls, L, top + 1);
        if (field == nullptr) {
            if ((call.flags & kLenient) != 0 || isFieldOfDerived(cls, L, top + 1)) continue;
            call.refuse(nested.table, join({cls.name, " has no such field"}));
        }
        if (field->setter.wrapper == nullptr) {
            if ((cls.flags & kTableForm) != 0) continue;  // it came from C++ in such a table
            call.refuse(nested.table, "the field is read-only");
        }
        call.selfObject = cls.ancestor(field->binding.owner->key)->locate(object);
        call.base = top + 1;
        call.count = 1;
        field->setter.wrapper(call);
    }
}

struct WriteBack {
    Class* cls;
    void* object;
    int index;
};

void finishWriteBack(Call& call, void* note, bool succeeded) {
    const WriteBack& target = *static_cast<WriteBack*>(note);
    if (!succeeded) return;
    try {
        const Detour detour(call, kInTable, 0);
        protectWith(call, target.index, [&] { copyFields(call, *target.cls, target.object); });
    } catch (...) {
        reportError(*call.state, std::current_exception());
    }
}

}  // namespace

bool readsFromTable(const Class& cls) {
    return (cls.flags & (kAggregate | kTableForm)) != 0 && defaultConstructor(cls) != nullptr;
}

int matchTable(Call& call, const Class& cls, int index) {
    if (!readsFromTable(cls) || classOfTable(*call.state, call.L, index) != nullptr) return kNoMatch;
    call.reserveStack(2);
    int missing = static_cast<int>(cls.allFields.size());
    int extra = 0;
    bool foreign = false;
    for (lua_pushnil(call.L); lua_next(call.L, index) != 0; lua_pop(call.L, 1)) {
        if (fieldAt(cls, call.L, -2) != nullptr) {
            --missing;
        } else {
            extra = std::min(extra + 1, 8);
            foreign = foreign || !isFieldOfDerived(cls, call.L, -2);
        }
    }
    if (foreign && (call.flags & kLenient) == 0) return kNoMatch;
    return kCostOfTable + std::min(missing, kCostOfTable) + kCostOfExtraKey * extra;
}

void* constructTemporary(Call& call, const Overload& constructor, int index) {
    const Detour detour(call, kIntoScratch | kConverting, 0);
    call.base = index - 1;
    call.count = index != 0 ? 1 : 0;
    constructor.wrapper(call);
    return call.lastScratch->object;
}

void* objectFromTable(Call& call, Class& cls, int index) {
    if (classOfTable(*call.state, call.L, index) != nullptr) call.mismatch(index, cls.name);
    Nested nested(call, index);
    refuseProxy(call, index);
    void* object = constructTemporary(call, *defaultConstructor(cls), 0);
    readFields(call, cls, object, nested);
    return object;
}

void assignFromTable(Call& call, Class& cls, void* object, int index) {
    Nested nested(call, index);
    readFields(call, cls, object, nested);
}

void pushAsTable(Call& call, Class& cls, void* object) {
    const Detour detour(call, kInTable, kIntoScratch);
    call.protect([&] {
        lua_createtable(call.L, 0, static_cast<int>(cls.allFields.size()));
        copyFields(call, cls, object);
    });
}

void writeBackAtEnd(Call& call, Class& cls, void* object, int index) {
    atEndOfCall(call, WriteBack{&cls, object, index}, finishWriteBack);
}

}  // namespace genbindings::detail

namespace genbindings {

int fillByPosition(Call& call, TypeKey key) {
    detail::Class& cls = detail::classFor(call, key);
    int count = call.count;
    while (count > 0 && call.isNil(call.base + count)) --count;
    // From here on it is like a method's call, whose object keeps what its fields point to.
    lua_insert(call.L, 1);
    const int below = call.base + 1;
    ++call.firstArgument;
    call.checkedIndex = 0;
    call.flags = (call.flags & ~kConstructor) | kMethod;
    call.selfHandle = detail::findHandle(call, 1);
    for (int given = 0; given < count; ++given) {
        std::int64_t position = given + 1;
        const detail::FieldBinding* field = detail::fieldByPosition(cls, position);
        if (field == nullptr) call.refuse(below + given + 1, detail::join({cls.name, " has no such field"}));
        call.selfObject = cls.ancestor(field->binding.owner->key)->locate(call.selfHandle->object);
        call.base = below + given;
        call.count = 1;
        field->setter.wrapper(call);
    }
    lua_pushvalue(call.L, 1);
    return 1;
}

}  // namespace genbindings
