// Carries out a call's table of effects: it notes what will be let go of, checks, and only then changes anything.
#include "genbindings/effects.h"

#include <algorithm>

#include "adoption.h"
#include "bundles.h"
#include "genbindings/lasting.h"
#include "genbindings/view_elements.h"
#include "keys.h"
#include "operands.h"
#include "ownership.h"
#include "records.h"
#include "removals.h"
#include "setters.h"

namespace genbindings {
namespace detail {
namespace {

using Kind = Effect::Kind;

struct WholeState {};

/// Static storage keeps through this record, which lasts until the state closes.
Record& stateKeeper(Call& call) {
    State& state = *call.state;
    if (Record* known = state.find(state.ledger->stateKeeper)) return *known;
    call.reserveStack(1);
    Record& record = *call.pushObject(state.ledger.get(), typeKey<WholeState>, kUnrooted);
    call.protect([&] { reserveAnchor(state, call.L, record); });
    record.exposed = true;
    updateAnchor(state, record);
    lua_pop(call.L, 1);
    state.ledger->stateKeeper = idOf(record);
    return record;
}

/// The copy of a small view is a view into the same owner. Any other class may have copied what it points to.
void inheritView(Call& call, const Record& view) {
    if ((call.flags & (kConstructor | kIntoScratch | kInScratch | kInTable)) != kConstructor) return;
    const int index = lua_gettop(call.L);
    Handle* made = toHandle(call.L, index);
    if (!view.small || made == nullptr || made->cls != view.handle->cls) return;
    const RecordId owner = idOf(*view.parent());
    Record& copy = recordAt(call, *made, index);
    protectWith(call, index, [&] {
        if (Record* parent = call.state->find(owner)) setParent(*call.state, call.L, copy, *parent);
    });
}

/// One table of effects on its way.
class Batch {
public:
    Batch(Call& call, List<Effect> effects, int results)
        : call_(call),
          state_(*call.state),
          ledger_(ledgerOf(state_)),
          effects_(effects),
          results_(results),
          top_(lua_gettop(call.L)) {}

    void noteRemovals() {
        for (const Effect& effect : effects_) {
            if (effect.kind == Kind::Disown)
                forEachObject(effect.value, [&](Record& part, int) { recognise(effect, part); });
        }
        for (const Effect& effect : effects_) {
            if (effect.kind == Kind::Replace || effect.kind == Kind::Clear || effect.kind == Kind::ReleaseAll) {
                noteRemoval(effect, nullptr);
            } else if ((effect.kind >= Kind::Remove && effect.kind <= Kind::Release) || effect.kind == Kind::Disown) {
                forEachValue(effect.value, [&](int index) {
                    if (const Handle* handle = liveHandleAt(call_, index)) noteRemoval(effect, handle->object);
                });
            }
        }
    }

    void check() {
        for (const Effect& effect : effects_) {
            if (effect.kind == Kind::Adopt || effect.kind == Kind::Delete || effect.kind == Kind::MayDelete) {
                forEachObject(effect.value, [&](Record& record, int index) { checkOwnership(effect, record, index); });
            }
        }
    }

    /// Owners change first, since they decide who holds and who is held.
    void commit() {
        for (const Effect& effect : effects_) {
            if (effect.kind >= Kind::Adopt) changeOwner(effect);
        }
        for (const Effect& effect : effects_) {
            if (effect.kind > Kind::Replace) continue;
            forEachValue(effect.value, [&](int index) { store(effect, index); });
            if (effect.value > kSelf) storeCopied(effect);
        }
    }

private:
    template <class Visit>
    void forEachValue(int position, Visit visit) {
        const bool isOnTop = position == kResult || (position == kSelf && (call_.flags & kConstructor) != 0);
        // A value from inside a table may be lying above them.
        const int count = isOnTop && lua_gettop(call_.L) != top_ ? (position == kResult ? results_ : 1) : 0;
        if (GB_UNLIKELY(count != 0)) call_.reserveStack(count);
        for (int index = top_ - count + 1; index <= top_; ++index) lua_pushvalue(call_.L, index);
        forEachOperand(call_, position, results_, visit);
        if (GB_UNLIKELY(count != 0)) lua_pop(call_.L, count);
    }

    template <class Visit>
    void forEachObject(int position, Visit visit) {
        forEachValue(position, [&](int index) {
            if (Handle* handle = liveHandleAt(call_, index)) visit(recordAt(call_, *handle, index), index);
        });
    }

    bool deletes() const {
        return std::any_of(effects_.begin(), effects_.end(),
                           [](const Effect& one) { return one.kind == Kind::Delete; });
    }

    bool isState(int holder) const {
        constexpr unsigned kHasObject = kMethod | kConstructor | kIntoScratch | kInScratch | kInTable;
        return holder == kState || (holder == kSelf && (call_.flags & kHasObject) == 0);
    }

    /// In the state, the place that has no name is one for each class, so that `releasesAll` spares the others.
    Keeper keeperInState(bool named) {
        const Keeper keeper = keeperOf(stateKeeper(call_));
        const Class* owner = named || call_.binding == nullptr ? nullptr : call_.binding->owner;
        return named ? keeper : Keeper{owner != nullptr ? static_cast<const void*>(owner) : &state_, keeper.holder};
    }

    /// Leaves the rest to the end of the call.
    void note(const Pending& pending) {
        begin();
        ledger_.pending.push_back(pending);
    }

    void begin() {
        if (mark_ == nullptr) mark_ = &beginRemovals(call_);
    }

    Spot spotOf(const Effect& effect) {
        begin();
        return {placeNamed(ledger_, effect.text), appendKey(call_, effect.keys)};
    }

    /// A part that has been seen in that very place is owned by it, whoever put it there.
    void recognise(const Effect& effect, Record& part) {
        forEachObject(effect.holder, [&](Record& holder, int) {
            if (!isLentFrom(part, holder, effect.text)) return;
            adoptRecord(call_, &holder, {placeNamed(ledger_, effect.text), {0, 0}}, part);
        });
    }

    void noteRemoval(const Effect& effect, const void* kept) {
        const auto noteFor = [&](const Keeper& keeper) {
            const Record* holder = state_.find(keeper.holder);
            const bool hasBundles = holder->ties() != nullptr && holder->ties()->hasBundles;
            if (GB_UNLIKELY(hasBundles) && (kept != nullptr || deletes())) unbundle(call_, keeper.holder);
            const Spot spot = spotOf(effect);
            if (effect.keys.positions[0] != 0 && spot.key.size == 0) return;
            const Kind kind = effect.kind == Kind::Replace ? Kind::Clear : effect.kind;
            note({kind, keeper.holder, {keeper.object, spot.place, kept}, spot.key, kNoEdge});
        };
        if (isState(effect.holder)) {
            if (effect.kind == Kind::Release) noteFor(keeperInState(true));
            return noteFor(keeperInState(*effect.text != '\0'));
        }
        forEachValue(effect.holder, [&](int index) {
            Record* record = state_.recordOf(liveHandleAt(call_, index));
            if (record != nullptr && keepsAnything(rootOf(*record))) noteFor(keeperOf(*record));
        });
    }

    void checkOwnership(const Effect& effect, Record& record, int index) {
        if (effect.kind == Kind::MayDelete) return checkNotOwned(call_, index, record, effect.text);
        begin();
        if (effect.kind == Kind::Delete) {
            return checkDeletion(call_, index, record, effect, edgesLeaving(state_, *mark_, record));
        }
        if (effect.value == kResult && !record.owns()) return;  // it is only being shown
        if (namesOwner(Kind::Stay, effect, record)) return;
        const bool leaves = isBeingDisowned(state_, *mark_, record) || namesOwner(Kind::Origin, effect, record);
        checkAdoption(call_, index, record, effect, leaves);
        forEachObject(effect.holder, [&](Record& adopter, int) { checkNoCircle(call_, index, record, adopter); });
    }

    /// Whether an effect of that kind, beside the adoption, names the member that owns the record.
    bool namesOwner(Kind kind, const Effect& adoption, const Record& record) {
        bool found = false;
        for (const Effect& one : effects_) {
            if (one.kind != kind || one.value != adoption.value || owningMember(record) != one.text) continue;
            found = found || one.holder == kState;
            forEachObject(one.holder, [&](Record& holder, int) { found = found || isHeldDirectly(record, holder); });
        }
        return found;
    }

    void changeOwner(const Effect& effect) {
        if (effect.kind == Kind::Adopt) {
            forEachObject(effect.value, [&](Record& record, int) {
                if (namesOwner(Kind::Stay, effect, record)) return;
                if (effect.value != kResult || (!record.adopted && loanOf(record) == nullptr)) adopt(effect, record);
            });
        } else if (effect.kind == Kind::Disown) {
            forEachObject(effect.value, [&](Record& record, int) {
                if (mark_ != nullptr && isBeingDisowned(state_, *mark_, record)) endLoan(record);  // it is not freed
            });
        } else if (effect.kind == Kind::Delete) {
            forEachObject(effect.value, [&](Record& record, int) {
                if (record.ownership == Ownership::Shared) giveUp(record);
                destroyAtEnd(call_, record);
            });
        } else if (effect.kind == Kind::Wander) {
            forEachObject(effect.value, [](Record& record, int) { tiesOf(record).wanders = true; });
        } else if (effect.kind == Kind::Escape) {
            forEachValue(effect.value, [&](int index) {
                Record* record = state_.recordOf(liveHandleAt(call_, index));
                if (record == nullptr || !record->inferred || record->ownership != Ownership::Heap) return;
                giveUp(*record);
                updateAnchor(state_, *record);
            });
        }
    }

    /// Nothing can be stored through a null pointer.
    bool isAbsent(int position) const { return position > call_.count || call_.isNull(call_.stackIndex(position)); }

    void adopt(const Effect& effect, Record& record) {
        Record* adopter = isState(effect.holder) ? &stateKeeper(call_) : nullptr;
        forEachObject(effect.holder, [&](Record& holder, int) { adopter = &holder; });
        if (adopter == nullptr && effect.holder > kSelf && isAbsent(effect.holder)) return;
        const Spot spot = spotOf(effect);
        const std::uint32_t edge = adoptRecord(call_, adopter, spot, record);
        if (edge != kNoEdge) count(keeperOf(*adopter), edge, 0);
    }

    void store(const Effect& effect, int index) {
        Handle* handle = liveHandleAt(call_, index);
        if (handle != nullptr && effect.kind == Kind::Copy && isArgument(effect, index)) {
            Record* record = state_.recordOf(handle);
            if (record == nullptr) return;
            if (effect.holder == kSelf && record->owns() && record->parent() != nullptr) inheritView(call_, *record);
            return storeContents(effect, *record);
        }
        Kept kept{};
        if (handle != nullptr) {
            kept = keptOf(recordAt(call_, *handle, index));
        } else if (lua_type(call_.L, index) == LUA_TSTRING) {
            kept = {lua_tostring(call_.L, index), {0, 0}, {0, 0}, index};
        }
        if (kept.address == nullptr) return;
        const bool counted = effect.kind == Kind::Add || effect.kind == Kind::Replace;
        forEachKeeper(effect, [&](const Keeper& keeper, const Spot& spot) {
            count(keeper, storeEdge(call_, keeper, spot, kept, kindFor(effect)), counted ? 1 : kAnyNumber);
        });
    }

    /// Rather than a pointer that was read from its table.
    bool isArgument(const Effect& effect, int index) const {
        return effect.value <= kSelf || index == call_.stackIndex(effect.value);
    }

    void storeCopied(const Effect& effect) {
        anyNote<Copied>(call_, NoteKind::Copied, [&](const Copied& copied) {
            Record* original = state_.find(copied.original);
            if (original == nullptr || copied.argumentIndex != call_.stackIndex(effect.value)) return false;
            const Place* place = placeIn(*original);  // a view's pointers are kept one by one, as they are read
            if (place == nullptr || (place->view != nullptr && !place->view->valuePoints))
                storeContents(effect, *original);
            return false;
        });
    }

    /// The copy of an object points to whatever the original points to.
    void storeContents(const Effect& effect, Record& original) {
        const RecordId id = idOf(original);
        if (Record* source = untracedSource(effect, original)) shareEdges(effect, *source, Contents::kForAll);
        if (state_.find(id) == nullptr) return;
        shareEdges(effect, original, std::max<std::size_t>(original.handle->cls->size, 1));
        // What was stored in a part through an object around it has that object as its keeper.
        for (Record* part = state_.find(id); part != nullptr && !part->owns() && part->parent() != nullptr;) {
            Record& outer = *part->parent();
            if (writesWithin(outer)) return;
            const RecordId outerId = idOf(outer);
            if (outer.handle->object != part->handle->object) shareEdges(effect, outer, Contents::kForParts);
            part = state_.find(outerId);
        }
    }

    /// The root among whose edges those of the original cannot be told: for an element that a script gets a copy of
    /// through its container, or that has been taken out of one and is copied elsewhere.
    Record* untracedSource(const Effect& effect, Record& original) const {
        if (placeIn(original) != nullptr) return effect.holder == kResult ? &rootOf(original) : nullptr;
        if (!original.owns() || original.parent() == nullptr) return nullptr;
        Record& former = rootOf(*original.parent());
        Record* self = state_.recordOf(call_.selfHandle);
        const bool staysThere = effect.holder == kSelf && self != nullptr && &rootOf(*self) == &former;
        return keepsAnything(former) && former.ties()->unsettled && !staysThere ? &former : nullptr;
    }

    /// Whether the call writes to that live container, or to one inside it. What it keeps serves all its elements.
    bool writesWithin(const Record& container) const {
        const Record* self = state_.recordOf(call_.selfHandle);
        if (self == nullptr || placeIn(*self) == nullptr) return false;
        return placeIn(container) != nullptr && descendsFrom(self, container);
    }

    void shareEdges(const Effect& effect, Record& record, std::size_t size) {
        Record& root = rootOf(record);
        if (!keepsAnything(root)) return;
        const RecordId source = idOf(root);
        // There is no telling which edges are those of a container's elements.
        const bool isVague = (root.ties()->unsettled && mayShift(record)) ||
                             (size != Contents::kForParts && placeIn(record) != nullptr && effect.holder != kResult);
        const Kept whole = isVague ? keptOf(root) : Kept{};
        Contents contents(call_, source, size != Contents::kForAll ? record.handle->object : nullptr, size);
        contents.gather();
        if (contents.empty() && whole.address == nullptr) return;
        forEachKeeper(effect, [&](const Keeper& keeper, const Spot& spot) {
            for (const Kept& kept : {whole, contents.bundleFor(keeper.holder)}) {
                count(keeper, storeEdge(call_, keeper, spot, kept, kindFor(effect)), kAnyNumber);
            }
            for (const std::uint32_t edge : contents.rest()) {
                count(keeper, copyEdge(call_, source, edge, keeper, spot, kindFor(effect)), kAnyNumber);
            }
        });
    }

    EdgeKind kindFor(const Effect& effect) const {
        const auto clearsIt = [&](const Effect& other) {
            return other.kind == Kind::Clear && other.text == effect.text;
        };
        const bool replaces = effect.kind == Kind::Replace ||
                              (effect.kind == Kind::Copy && std::any_of(effects_.begin(), effects_.end(), clearsIt));
        return replaces ? EdgeKind::Latest : EdgeKind::Added;
    }

    template <class Visit>
    void forEachKeeper(const Effect& effect, Visit visit) {
        const Spot spot = spotOf(effect);
        if (isState(effect.holder)) return visit(keeperInState(*effect.text != '\0'), spot);
        forEachObject(effect.holder, [&](Record& record, int) {
            // While an element has its handle, the runtime sees where it goes.
            if (!record.heldByOwner && !record.ownsOrAdopted() && record.parent() != nullptr && mayShift(record)) {
                call_.protect([&] { holdByOwner(state_, call_.L, record); });
            }
            visit(keeperOf(record), spot);
        });
    }

    void count(const Keeper& keeper, std::uint32_t at, std::uint32_t occurrences) {
        if (at == kNoEdge) return;
        Record& holder = *state_.find(keeper.holder);
        Edge& edge = holder.ties()->edges[at];
        edge.count += std::min(occurrences, kAnyNumber - edge.count);
        edge.serial = std::max(edge.serial, mark_->serial);
        note({Kind::Add, keeper.holder, edge.name, {0, 0}, at});
        ++edge.storing;
        updateAnchor(state_, holder);
    }

    Call& call_;
    State& state_;
    Ledger& ledger_;
    List<Effect> effects_;
    int results_;
    int top_;
    const Mark* mark_ = nullptr;
};

}  // namespace

void addToArgument(Call& call, int position) {
    const int top = lua_gettop(call.L);
    pin(call, top, toHandle(call.L, top), call.stackIndex(position));
    lua_pop(call.L, 1);
}

}  // namespace detail

void apply(Call& call, List<Effect> effects) {
    if (effects.count == 1 && detail::applyAsUsual(call, *effects.first)) return;
    detail::Batch batch(call, effects, 0);
    batch.noteRemovals();
    batch.check();
    batch.commit();
}

int applyToResult(Call& call, List<Effect> effects, int results) {
    detail::Batch batch(call, effects, results);
    batch.check();
    batch.commit();
    return results;
}

void applyWithHolder(Call& call, List<Effect> effects) {
    detail::Batch batch(call, effects, 1);
    batch.noteRemovals();
    batch.commit();
}

void Call::keep(int position) {
    const Effect effects[] = {adds(kSelf, position)};
    apply(*this, effects);
}

}  // namespace genbindings
