// A typo in an on-close listener must not end the process, wherever the destructor's body is.
#pragma once
#include <functional>
#include <memory>
#include <string>
#include <vector>
namespace api {
struct Dialog {
    ~Dialog() { if (onClose) onClose(); }
    std::function<void()> onClose;
};
class Screen {
public:
    void open(std::function<void()> onClose) {
        dialog_ = std::make_unique<Dialog>();
        dialog_->onClose = std::move(onClose);
    }
    void close() { dialog_.reset(); }
    void poke() { dialog_->onClose(); }

private:
    std::unique_ptr<Dialog> dialog_;
};

struct Observer {
    virtual ~Observer() = default;
    virtual void gone() {}
};

// These are prebuilt.
class Window {
public:
    Window();
    ~Window();
    void watch(std::function<void()> listener);
    void observe(Observer* observer);
    void reset();
    void notify();

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};
int guarded(const std::function<void()>& atExit);
std::string catching(const std::function<void()>& inDestructor);
}  // namespace api
