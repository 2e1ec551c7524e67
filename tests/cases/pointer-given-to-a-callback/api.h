// A pointer into the caller's stack frame ends with the callback, as a reference does. One to the heap lasts.
#pragma once
#include <functional>
#include <vector>
namespace api {
struct Event {
    int* code;
    int read() const { return *code; }
};
inline void announce(const std::function<void(Event*)>& listener) {
    static int code = 9;
    static Event* lasting = new Event{&code};
    listener(lasting);
}
inline void dispatch(const std::function<void(Event*)>& listener) {
    int code = 7;
    Event event{&code};
    listener(&event);
}
inline void dispatchAll(const std::function<void(std::vector<const Event*>)>& listener) {
    int code = 5;
    const Event events[] = {{&code}, {&code}};
    listener({&events[0], &events[1]});
}

namespace detail {
inline Event* current = nullptr;
}
inline Event* currentEvent() { return detail::current; }
inline void during(const std::function<void()>& listener) {
    int code = 3;
    Event event{&code};
    detail::current = &event;
    listener();
    detail::current = nullptr;
}
inline void again(const std::function<void(Event*)>& listener) { listener(detail::current); }
}  // namespace api
