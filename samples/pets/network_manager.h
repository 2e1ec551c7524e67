#pragma once

#include <json/value.h>

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <string>
#include <thread>

namespace pp {

struct NetworkResponse {
    int status = 0;
    Json::Value body;

    bool isOk() const { return status == 200; }
};

/// Talks to a pretend server, on a thread of its own. It knows nothing of Lua.
class NetworkManager {
public:
    static NetworkManager* getInstance();
    NetworkManager(const NetworkManager&) = delete;
    NetworkManager& operator=(const NetworkManager&) = delete;

    /// Sends a request.
    /// @param params The request's fields. It gains the member `serial`.
    /// @param callback Gets the response, which is valid until the callback returns.
    void get(const std::string& path, Json::Value& params, std::function<void(NetworkResponse*)> callback);

private:
    struct Request {
        std::string path;
        Json::Value params;
        std::function<void(NetworkResponse*)> callback;
    };

    NetworkManager();
    ~NetworkManager();
    void work();

    std::mutex mutex_;
    std::condition_variable changed_;
    std::deque<Request> requests_;
    Json::UInt serial_ = 0;
    bool stopping_ = false;
    std::thread worker_;  // last, since it uses the others at once
};

}  // namespace pp
