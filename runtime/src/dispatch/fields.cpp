// A member that is itself an object, as in `entity.transform`, needs a handle. Once its owner has been asked for
// members a few times, that handle stays in the owner's Lua table, so that a nested field allocates nothing.
#include "fields.h"

#include "../core/errors.h"
#include "../core/slots.h"
#include "../lifetime/records.h"
#include "dispatch.h"
#include "metatables.h"

namespace genbindings::detail {
namespace {

/// So that an owner which is dropped after a look at a member or two pays for no table.
constexpr unsigned kReadsBeforeCaching = 3;

/// For the handle on top of the stack.
void cacheMember(Call& call, const FieldBinding& field) {
    State& state = *call.state;
    Record* owner = state.recordOf(call.selfHandle);
    if (owner == nullptr) return;
    if (owner->memberReads < kReadsBeforeCaching) {
        ++owner->memberReads;
        return;
    }
    const Record* member = state.recordOf(toHandle(call.L, -1));
    if (member == nullptr || member->parent() != owner || member->handle->tag != kHandleTag) return;
    tryLua(state, call.L, 1, [&, L = call.L, id = idOf(*member)] {
        pushTableOf(state, L, *owner, 1);
        if (const Record* found = state.find(id); found != nullptr && pushHandle(state, L, *found)) {
            lua_rawseti(L, -2, field.cacheKey);
            found->details->cached = 1;
        }
        lua_settop(L, 1);
    });
}

GB_NOINLINE int readMemberSlowly(lua_State* L, FieldBinding& field, Handle* handle) {
    Call call;
    beginCall(call, L, field.binding);
    useOverload(call, field.getter, lua_gettop(L), 0);
    return runCall(call, [&] {
        bindSelf(call, field.binding, handle);
        const int results = field.getter.wrapper(call);
        cacheMember(call, field);
        return results;
    });
}

/// The owner's table may stay below the result.
template <class Stack>
GB_NOINLINE int readMember(lua_State* L, FieldBinding& field, Handle* handle) {
    if (const Record* owner = field.binding.state->recordOf(handle); GB_LIKELY(owner != nullptr && owner->hasTable)) {
        lua::pushUserValue(L, 1);
        lua_rawgeti(L, -1, field.cacheKey);
        const Handle* member = Stack(L).lastAsOurs();
        if (GB_LIKELY(member != nullptr && member->tag == kHandleTag)) return 1;
        lua_pop(L, 2);
    }
    return readMemberSlowly(L, field, handle);
}

GB_NOINLINE int readScalar(lua_State* L, const FieldBinding& field, void* object) {
    Call call;  // NOLINT(cppcoreguidelines-pro-type-member-init): the getter looks at nothing else
    call.L = L;
    call.selfObject = object;
    call.flags = field.binding.state->slotAccess;
    return field.getter.wrapper(call);
}

GB_NOINLINE int readAnyField(lua_State* L, FieldBinding& field, Handle* handle) {
    return runUnchecked(L, field.binding, field.getter, handle, lua_gettop(L), 0);
}

/// `handle` need not have been checked for its tag.
template <class Stack>
GB_INLINE int readField(lua_State* L, FieldBinding& field, Handle* handle) {
    if (const Cast* cast = usualCast(handle, field.binding, 0); GB_LIKELY(cast != nullptr)) {
        if (GB_LIKELY(field.kind == FieldKind::Scalar)) return readScalar(L, field, cast->apply(handle->object));
        if (field.kind == FieldKind::Member) return readMember<Stack>(L, field, handle);
    }
    return readAnyField(L, field, handle);
}

GB_NOINLINE int findMember(lua_State* L) {
    lua_rawget(L, lua_upvalueindex(2));
    return 1;
}

/// The upvalues are the class and its Class::members. Where reading the stack is cheap, the fields come first.
template <class Stack, bool IsPlain>
int indexFieldsFirst(lua_State* L) {
    const Stack stack(L);
    auto* field = stack.template upvalue<Class>().fields.template find<FieldBinding>(stack.name(2));
    if (field != nullptr) return readField<Stack>(L, *field, stack.possibleHandle(1));
    return IsPlain && GB_LIKELY(stack.hasTop(2)) ? findMember(L) : indexAnyObject(L);
}

int indexMembersFirst(lua_State* L) {
    lua_pushvalue(L, 2);
    if (lua::rawGet(L, lua_upvalueindex(2)) != LUA_TNIL) return 1;
    Handle* handle = toHandle(L, 1);
    if (GB_UNLIKELY(handle == nullptr)) return indexAnyObject(L);
    auto* field = handle->cls->fields.find<FieldBinding>(ApiStack(L).name(2));
    return field != nullptr ? readField<ApiStack>(L, *field, handle) : 1;
}

/// A key that is no string must be of no use to the class.
template <class Stack>
int assignField(lua_State* L) {
    const Stack stack(L);
    Handle* handle = ifTagged(stack.possibleHandle(1));
    if (GB_UNLIKELY(handle == nullptr)) return assignAnyObject(L);
    auto* field = handle->cls->fields.find<FieldBinding>(stack.name(2));
    if (GB_UNLIKELY(field == nullptr) || GB_UNLIKELY(field->setter.wrapper == nullptr)) return assignAnyObject(L);
    const Cast* cast = usualCast(handle, field->binding, field->setter.flags);
    if (GB_UNLIKELY(cast == nullptr)) return runUnchecked(L, field->binding, field->setter, handle, 2, 1);
    return runChecked<Stack>(L, field->binding, field->setter, {handle, cast}, 2, 1);
}

/// Whether its objects have nothing but members, and fields that are found by the address of their name.
bool hasPlainIndex(const Class& cls) {
    const auto isLong = [](const FieldBinding* field) { return std::strlen(field->key) > kLongestInternedString; };
    return (cls.flags & kExtensible) == 0 && !cls.hasOperator(kGetElement) && !cls.hasOperator(kSetElement) &&
           std::none_of(cls.allFields.begin(), cls.allFields.end(), isLong);
}

}  // namespace

int getField(lua_State* L, FieldBinding& field, Handle* handle) { return readField<ApiStack>(L, field, handle); }

int setField(lua_State* L, FieldBinding& field, Handle* handle) {
    if (field.setter.wrapper == nullptr) raise(L, field.binding.scope, ".", field.key, " is read-only");
    return runUnchecked(L, field.binding, field.setter, handle, lua_gettop(L) - 1, 1);
}

GB_COLD void pushIndexer(lua_State* L, Class& cls) {
    const bool isPlain = hasPlainIndex(cls);
    if (isPlain && cls.allFields.empty()) return lua::pushRef(L, cls.members);
    lua_CFunction index = isPlain ? indexMembersFirst : indexAnyObject;
    if (readsSlots(*cls.state) && !cls.allFields.empty()) {
        index = isPlain ? indexFieldsFirst<DirectStack, true> : indexFieldsFirst<DirectStack, false>;
    }
    lua_pushlightuserdata(L, &cls);
    lua::pushRef(L, cls.members);
    lua_pushcclosure(L, index, 2);
}

GB_COLD void pushAssigner(lua_State* L, Class& cls) {
    const lua_CFunction throughApi = hasPlainIndex(cls) ? assignField<ApiStack> : assignAnyObject;
    lua_pushcfunction(L, readsSlots(*cls.state) ? assignField<DirectStack> : throughApi);
}

}  // namespace genbindings::detail
