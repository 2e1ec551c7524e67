#include "ownership.h"

#include "../core/classes.h"
#include "../core/errors.h"
#include "../core/handles.h"
#include "../core/protect.h"
#include "adoption.h"
#include "census.h"
#include "disturbances.h"
#include "genbindings/ownership.h"
#include "genbindings/subclass.h"
#include "keep.h"
#include "objects.h"
#include "records.h"

namespace genbindings {
namespace detail {
namespace {

using Share = std::shared_ptr<void>;
using Unique = std::unique_ptr<void, void (*)(void*)>;

void deleteShare(void* share) { delete static_cast<Share*>(share); }

/// The deleter of an object that is shared only so that shared_from_this() works, while Lua has the one share.
Disposer* soleDisposer([[maybe_unused]] const Record& record) {
#if GB_RTTI
    if (record.ownership != Ownership::Shared) return nullptr;
    const Share& share = *static_cast<Share*>(record.details->owned);
    return share.use_count() == 1 && share.get() == record.handle->object ? std::get_deleter<Disposer>(share) : nullptr;
#else
    return nullptr;  // nothing else finds a deleter, so such an object stays shared
#endif
}

/// Refuses unless Lua alone has the object, and nothing else needs it.
Record& requireDisposable(Call& call, int index, const char* verb) {
    Handle& handle = *findHandle(call, index);
    Record& record = recordAt(call, handle, index);
    const char* problem = nullptr;
    if (!record.owns()) {
        problem = "it is borrowed from C++";
    } else if (record.foreign) {
        problem = "only its own function can free it";
    } else if (boxOf(record) != nullptr) {
        problem = "a smart pointer of another type holds it";
    } else if (record.ownership >= Ownership::Shared && soleDisposer(record) == nullptr) {
        problem = "its ownership is shared";
    } else {
        problem = record.watched ? kInUseProblem : whoNeeds(*call.state, record);
    }
    if (problem != nullptr) call.refuse(index, refusalAbout(record, verb, problem));
    return record;
}

void finishConsumed(Call& call, void* id, bool succeeded) {
    Record* record = call.state->find(*static_cast<RecordId*>(id));
    if (succeeded && record != nullptr) abandonRecord(*call.state, *record, Death::Moved);
}

void finishDestroyed(Call& call, void* id, bool /*succeeded*/) {
    Record* record = call.state->find(*static_cast<RecordId*>(id));
    if (record == nullptr) return;
    Record& holder = rootOf(*record);
    const void* keeper = record->handle->object;
    const std::size_t size = std::max<std::size_t>(record->handle->cls->size, 1);
    const RecordId holderId = idOf(holder);
    forgetRecord(*call.state, *record);
    if (call.state->find(holderId) != nullptr) releaseKeptBy(*call.state, holder, keeper, size);
}

}  // namespace

GB_COLD void refuseInline(Call& call, int index, const Handle& handle) {
    call.refuse(index, join({"the ", handle.cls->name,
                             " lives inside its userdata; its class needs a usable operator new, and "
                             "heap_classes in the module that binds it"}));
}

void refuseSecondMove(Call& call, int index, const Record& record) {
    if (anyNote<RecordId>(call, NoteKind::Leaving, [&](RecordId id) { return id.slot == record.slot; })) {
        call.refuse(index, "the same object is moved twice");
    }
    atEndOfCall(call, idOf(record), nullptr, NoteKind::Leaving);
}

bool destructionIsPermitted(const Call& call, const Record& record) {
    const auto isRecord = [&](RecordId id) { return call.state->find(id) == &record; };
    return call.outer != nullptr && anyNote<RecordId>(*call.outer, NoteKind::Permitted, isRecord);
}

Box* boxOf(const Record& record) {
    const bool isBoxed = record.boxed && record.ownership == Ownership::Shared;
    return isBoxed ? static_cast<Box*>(static_cast<Share*>(record.details->owned)->get()) : nullptr;
}

void holdShare(Record& record, std::unique_ptr<Share> share, bool isBox) {
    record.boxed = isBox;
    record.ownership = Ownership::Shared;
    record.details->owned = share.release();
    record.destroy() = deleteShare;
}

void takeOwnership(State& state, Record& record, Ownership ownership, void* owned, void (*destroy)(void*)) {
    record.ownership = ownership;
    record.details->owned = owned;
    record.destroy() = destroy;
    record.scoped = record.inferred = false;
    leaveAdopter(state, record);
    endLoan(record);
    detachFromParent(state, record);
    updateAnchor(state, record);
}

bool isSoleShare(const Record& record) { return soleDisposer(record) != nullptr; }

void requireExactClass(Call& call, int index, const Handle& handle, TypeKey key) {
    if (handle.cls->ancestor(key) == &handle.cls->self) return;
    call.refuse(index,
                join({"C++ would delete the ", handle.cls->name, " through a base without a virtual destructor"}));
}

void giveUp(Record& record) {
    if (Disposer* disposer = soleDisposer(record)) {
        disposer->destroy = nullptr;
        deleteShare(std::exchange(record.details->owned, nullptr));
    }
    record.ownership = Ownership::Borrowed;
    record.destroy() = nullptr;
    const ClassInfo* info = record.handle->cls->info;
    if (info != nullptr && info->identify != nullptr)
        detailsOf(record).dynamicType = info->identify(record.handle->object).type;
    if (info != nullptr && info->watch != nullptr)
        info->watch(record.handle->object, *record.handle->cls->state, record);
}

void handToCpp(State& state, Record& record) {
    giveUp(record);
    record.subclassed ? updateAnchor(state, record) : abandonRecord(state, record, Death::Moved);
}

void destroyAtEnd(Call& call, const Record& record) {
    atEndOfCall(call, idOf(record), finishDestroyed, NoteKind::Destroyed);
    call.flags |= kDestroying;
}

void* takeObject(Call& call, int index, TypeKey key, unsigned how, bool deletesDerived) {
    void* object = call.object(index, key, how | kCopied);
    if (object == nullptr) return nullptr;
    if (findHandle(call, index) == nullptr) call.mismatch(index, "an object");
    Record& record = requireDisposable(call, index, "move");
    const Handle& handle = *record.handle;
    if (record.ownership == Ownership::Inline) refuseInline(call, index, handle);
    if (!deletesDerived) requireExactClass(call, index, handle, key);
    if ((call.flags & kRehearsing) != 0) {
        refuseSecondMove(call, index, record);
        return nullptr;
    }
    handToCpp(*call.state, record);
    return object;
}

void* consumeObject(Call& call, int index, TypeKey key) {
    void* object = call.object(index, key, kMutable | kCopied | kConvertible);
    const Handle* handle = findHandle(call, index);
    if (handle == nullptr || handle->cls->ancestor(key) == nullptr) return object;  // the call made it
    const Record& record = requireDisposable(call, index, "move");
    atEndOfCall(call, idOf(record), finishConsumed);
    call.object(index, key, kMutable);  // from here on it is in use
    return object;
}

void convertToShared(State& state, Record& record) {
    auto share = std::make_unique<Share>();
    const HeapInfo* heap = record.handle->cls->info != nullptr ? record.handle->cls->info->heap : nullptr;
    if (heap == nullptr || heap->share == nullptr || record.foreign) {
        auto box = std::make_shared<Unique>(nullptr, record.destroy());
        box->reset(record.details->owned);
        *share = std::move(box);
    } else {
        try {
            heap->share(record.handle->object, share.get());
        } catch (...) {  // which has deleted the object
            forgetRecord(state, record);
            throw;
        }
    }
    holdShare(record, std::move(share), false);
}

Share shareOf(Call& call, int index) {
    Handle* handle = findHandle(call, index);
    if (handle == nullptr) call.mismatch(index, "an object");
    Record& record = recordAt(call, *handle, index);
    if (record.ownership == Ownership::Inline) refuseInline(call, index, *handle);
    if (record.ownership == Ownership::Heap) convertToShared(*call.state, record);
    if (record.ownership != Ownership::Shared) return nullptr;
    Share share = *static_cast<Share*>(record.details->owned);
    updateAnchor(*call.state, record);
    return share;
}

GB_COLD void refuseBorrowed(Call& call, int index) {
    call.refuse(index, join({"cannot share the ", findHandle(call, index)->cls->name, ": it is borrowed from C++"}));
}

void giveObject(Call& call, Record& record, void* object, void (*destroy)(void*), bool inferred) {
    if (record.owns()) return;
    const RecordId oldRoot = idOf(rootOf(record));
    takeOwnership(*call.state, record, Ownership::Heap, object, destroy);
    record.inferred = inferred;
    chargeFor(*call.state, record.handle->cls->size + weightOf(record));
    takeOverEdges(call, oldRoot, record);
}

void giveForeign(Call& call, Record& record, void* object, void (*destroy)(void*)) {
    if (!record.owns()) record.foreign = true;
    giveObject(call, record, object, destroy);
}

void giveShare(Call& call, Record& record, Share&& share, bool isBox) {
    if (record.owns()) return;
    record.boxed = isBox;
    const RecordId oldRoot = idOf(rootOf(record));
    takeOwnership(*call.state, record, Ownership::Shared, new Share(std::move(share)), deleteShare);
    if (!sharedElsewhere(record)) chargeFor(*call.state, record.handle->cls->size + weightOf(record));
    takeOverEdges(call, oldRoot, record);
}

void pushAndRelease(Call& call, void* object, TypeKey key, unsigned how) {
    const Class& cls = classFor(call, key);
    const auto release = object != nullptr && cls.counted != nullptr ? countingOf(cls).release : nullptr;
    const Unique reference(release != nullptr ? cls.counted->locate(object) : nullptr, release);
    call.flags |= kHoldsObjects;
    call.pushObject(object, key, how | kUnrooted);
}

void permitDestruction(Call& call) {
    if (const Record* record = call.state->recordOf(findHandle(call, lua_gettop(call.L)))) {
        atEndOfCall(call, idOf(*record), nullptr, NoteKind::Permitted);
    }
}

void settleDestroyed(Call& call) noexcept {
    call.flags &= ~kDestroying;
    anyNote<RecordId>(call, NoteKind::Destroyed, [&](RecordId id) {
        finishDestroyed(call, &id, true);
        return false;
    });
    settleDisturbed(call);
}

}  // namespace detail

void Call::destroys(int position) {
    const int index = position == 0 ? 1 : stackIndex(position);
    detail::Handle* handle = detail::findHandle(*this, index);
    if (handle == nullptr) return;
    const detail::Record& record = detail::recordAt(*this, *handle, index);
    const char* problem = nullptr;
    if (record.owns() && record.ownership != detail::Ownership::Heap) {
        problem = "Lua owns it; use genbindings.destroy";
    } else if (!detail::destructionIsPermitted(*this, record)) {
        problem = detail::whoNeeds(*state, record, this);
    }
    if (problem != nullptr) refuse(index, detail::refusalAbout(record, "destroy", problem));
    detail::destroyAtEnd(*this, record);
}

}  // namespace genbindings
