#include "components.h"

#include "../core/errors.h"
#include "../core/protect.h"
#include "keep.h"
#include "objects.h"
#include "places.h"
#include "records.h"
#include "relocation.h"

namespace genbindings::detail {
namespace {

/// Null if the component is gone, which a look-up may also say by throwing.
void* lookFor(const Record& record, const Finder& finder) noexcept {
    const Handle* holder = record.parent() != nullptr ? record.parent()->handle : nullptr;
    const Ancestor* base = holder != nullptr ? holder->cls->ancestor(finder.holder) : nullptr;
    if (base == nullptr && *finder.holder != *typeKey<void>) return nullptr;
    try {
        return const_cast<void*>(finder.find(base != nullptr ? base->locate(holder->object) : nullptr));
    } catch (const std::exception&) {
        return nullptr;
    }
}

/// Another component may have been at this address, and still need what it was given to keep there.
void unsettleKeepersAt(Record& record, const void* address) noexcept {
    moveKeepers(rootOf(record), address, record.handle->cls->size, nullptr);
}

/// Whether the object stays where it is, and its end is known without looking.
bool standsAlone(const State& state, const Class& cls, void* object) {
    if (cls.counted != nullptr || (cls.flags & (kTableForm | kIdForm | kLightForm | kTracked)) != 0) return true;
    return state.identity.find<Record>(object, [&](const Record& found) {
        return (found.ownsOrAdopted() || found.subclassed) && found.handle->cls->ancestor(cls.key) != nullptr;
    }) != nullptr;
}

/// Pushes the handle that a script has already, if any.
Record* pushFollower(Call& call, Record& holder, const Followers::key_type& name) {
    const std::shared_ptr<Followers> followers = lendingOf(holder).followers;
    const auto entry = followers != nullptr ? followers->find(name) : Followers::iterator();
    Record* known = followers != nullptr && entry != followers->end() ? call.state->find(entry->second) : nullptr;
    if (known == nullptr || loanOf(*known) == nullptr) return nullptr;
    if (pushHandle(*call.state, call.L, *known) && confirm(*known->handle)) return known;
    lua_pop(call.L, 1);
    return nullptr;
}

void listFollower(State& state, Record& holder, Record& record, const Followers::key_type& name) {
    std::shared_ptr<Followers>& followers = lendingOf(holder).followers;
    if (followers == nullptr) followers = std::make_shared<Followers>();
    const auto [entry, isNew] = followers->emplace(name, idOf(record));
    if (!isNew) {  // the collector has found the old handle, but not yet finalized it
        const Record* old = state.find(std::exchange(entry->second, idOf(record)));
        if (old != nullptr && loanOf(*old) != nullptr) loanOf(*old)->follower->listedIn = nullptr;
    }
    Follower& follower = *loanOf(record)->follower;
    follower.listedIn = followers;
    follower.entry = entry;
}

/// Needs Lua errors to be allowed.
Record& createFollower(Call& call, Class& cls, void* component, const RecordId* holderId) {
    State& state = *call.state;
    paceCollector(state, call.L, sizeof(Ties) + sizeof(Lending));
    auto* handle =
        ::new (lua_newuserdata(call.L, sizeof(Handle))) Handle{kHandleTag | kConstHandle, 0, &cls, component};
    Record& record = attachRecord(state, call.L, *handle);
    if (holderId != nullptr) {
        Record* holder = state.find(*holderId);
        if (holder == nullptr) throw std::runtime_error("the component's holder was destroyed meanwhile");
        setParent(state, call.L, record, *holder);
    }
    return record;
}

}  // namespace

bool isClassAt(Call& call, int index, TypeKey key) {
    const Class* cls = classOfTable(*call.state, call.L, index);
    return cls != nullptr && (cls->key == key || cls == call.state->classByKey.find<Class>(key));
}

GB_COLD void refuseClass(Call& call, int index, TypeKey key) {
    call.mismatch(index, join({"the class ", classFor(call, key).name}).c_str());
}

GB_COLD void refuseComponent(Call& call, TypeKey key, bool exists) {
    call.fail(join({exists ? "that " : "there is no such ", classFor(call, key).name, exists ? " exists already" : ""})
                  .c_str());
}

bool catchUp(State& state, Record& record) {
    void* component = lookFor(record, *loanOf(record)->follower->finder);
    if (component == nullptr || component == record.handle->object) return component != nullptr;
    const RecordId id = idOf(record);
    unsettleKeepersAt(record, record.handle->object);
    unsettleKeepersAt(record, component);
    relocateWhole(state, record, component);
    if (state.find(id) == nullptr) return false;
    unindex(state, record);
    return record.handle->alive();
}

int follow(Call& call, int position, std::unique_ptr<Finder>& finder, void* component, TypeKey key, unsigned how) {
    State& state = *call.state;
    Class& cls = classFor(call, key);
    if (component == nullptr || standsAlone(state, cls, component)) return call.returnObject(component, key, how);
    call.reserveStack(4);
    Record* holder = nullptr;
    if (position != kNoHolder) {
        Handle* handle = holderAt(call, position);
        if (handle == nullptr)
            call.fail("a component cannot be followed in a copy; pass an object rather than a table");
        holder = &recordAt(call, *handle, position == 0 ? 1 : call.stackIndex(position));
    }
    const RecordId holderId = holder != nullptr ? idOf(*holder) : RecordId{0, 0};
    const Followers::key_type name{&cls, std::move(finder->name)};
    Record* record = holder != nullptr ? pushFollower(call, *holder, name) : nullptr;
    if (record == nullptr) {
        call.protect([&] { record = &createFollower(call, cls, component, holder != nullptr ? &holderId : nullptr); });
        auto follower = std::make_unique<Follower>();
        follower->finder = std::move(finder);
        Loan& loan = lendingOf(*record).loan;
        loan.follower = std::move(follower);
        loan.found = true;
        loan.seen = UINT64_MAX;  // never taken for checked
        markLent(*record);
        unsettleKeepersAt(*record, component);
        if (holder != nullptr) listFollower(state, *holder, *record, name);
    }
    if ((how & kMutable) != 0) record->handle->tag &= ~kConstHandle;
    return 1;
}

}  // namespace genbindings::detail
