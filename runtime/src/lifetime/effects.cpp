// Carries out a call's table of effects: it notes what will be let go of, checks, and only then changes anything.
#include "genbindings/effects.h"

#include <algorithm>

#include "adoption.h"
#include "genbindings/lasting.h"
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
    const RecordId owner = idOf(*view.parent);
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
            if (effect.kind <= Kind::Replace) forEachValue(effect.value, [&](int index) { store(effect, index); });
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
        checkAdoption(call_, index, record, effect, isBeingDisowned(state_, *mark_, record));
        forEachObject(effect.holder, [&](Record& adopter, int) { checkNoCircle(call_, index, record, adopter); });
    }

    void changeOwner(const Effect& effect) {
        if (effect.kind == Kind::Adopt) {
            forEachObject(effect.value, [&](Record& record, int) {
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
            return storeContents(effect, *handle);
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

    /// The copy of an object points to whatever the original points to.
    void storeContents(const Effect& effect, const Handle& original) {
        Record* record = state_.recordOf(&original);
        if (record == nullptr) return;
        if (effect.holder == kSelf && record->owns() && record->parent != nullptr) inheritView(call_, *record);
        const RecordId source = idOf(rootOf(*record));
        const std::vector<std::uint32_t> inside = edgesInside(rootOf(*record), original);
        const Ties* ties = rootOf(*record).ties;
        const Kept whole = ties != nullptr && ties->unsettled && mayShift(*record) ? keptOf(rootOf(*record)) : Kept{};
        if (inside.empty() && whole.address == nullptr) return;
        forEachKeeper(effect, [&](const Keeper& keeper, const Spot& spot) {
            count(keeper, storeEdge(call_, keeper, spot, whole, kindFor(effect)), kAnyNumber);
            for (const std::uint32_t edge : inside) {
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
            if (!record.heldByOwner && !record.ownsOrAdopted() && record.parent != nullptr && mayShift(record)) {
                call_.protect([&] { holdByOwner(state_, call_.L, record); });
            }
            visit(keeperOf(record), spot);
        });
    }

    void count(const Keeper& keeper, std::uint32_t at, std::uint32_t occurrences) {
        if (at == kNoEdge) return;
        Record& holder = *state_.find(keeper.holder);
        Edge& edge = holder.ties->edges[at];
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
    const Effect* lone = effects.count == 1 ? effects.first : nullptr;
    if (lone != nullptr && lone->kind == Effect::Kind::Replace && lone->holder == kSelf &&
        lone->keys.positions[0] == 0 && detail::replaceAsUsual(call, *lone)) {
        return;
    }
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

void Call::keep(int position) {
    const Effect effects[] = {adds(kSelf, position)};
    apply(*this, effects);
}

}  // namespace genbindings
