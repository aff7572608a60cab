#include "curl/libcurl.hpp"

#include <cstdint>
#include <new>
#include <stdexcept>

#include <dlfcn.h>

namespace poolscope {
namespace {

[[noreturn]] void fail(const std::string& cause) {
  throw std::runtime_error("libcurl could not be loaded: " + cause +
                           ". Install version 7.68 or later (on Debian, libcurl4)");
}

/// Converts to whichever function pointer it initialises.
struct Symbol {
  void* address;

  template <class Function>
  operator Function*() const {
    return reinterpret_cast<Function*>(address);
  }
};

Libcurl open_libcurl() {
  void* library = dlopen("libcurl.so.4", RTLD_LAZY | RTLD_LOCAL);
  if (library == nullptr) fail(dlerror());
  const auto find = [library](const char* name) {
    void* address = dlsym(library, name);
    if (address == nullptr) fail(dlerror());
    return Symbol{address};
  };
  const Libcurl curl{.easy_init = find("curl_easy_init"),
                     .easy_cleanup = find("curl_easy_cleanup"),
                     .easy_setopt = find("curl_easy_setopt"),
                     .easy_getinfo = find("curl_easy_getinfo"),
                     .easy_perform = find("curl_easy_perform"),
                     .easy_strerror = find("curl_easy_strerror"),
                     .slist_append = find("curl_slist_append"),
                     .slist_free_all = find("curl_slist_free_all"),
                     .multi_init = find("curl_multi_init"),
                     .multi_cleanup = find("curl_multi_cleanup"),
                     .multi_add_handle = find("curl_multi_add_handle"),
                     .multi_remove_handle = find("curl_multi_remove_handle"),
                     .multi_perform = find("curl_multi_perform"),
                     .multi_poll = find("curl_multi_poll"),
                     .multi_info_read = find("curl_multi_info_read")};
  // OpenSSL would clean up in an exit handler, under threads that are still saying goodbye.
  if (void* address = dlsym(library, "OPENSSL_init_crypto")) {
    constexpr std::uint64_t no_exit_handler = 0x80000;
    int (*const init_crypto)(std::uint64_t, const void*) = Symbol{address};
    init_crypto(no_exit_handler, nullptr);
  }
  const decltype(&curl_global_init) global_init = find("curl_global_init");
  if (const CURLcode code = global_init(CURL_GLOBAL_DEFAULT); code != CURLE_OK) {
    fail(curl.easy_strerror(code));
  }
  return curl;
}

}  // namespace

const Libcurl& libcurl() {
  static const Libcurl curl = open_libcurl();
  return curl;
}

CurlHandle make_curl_handle() {
  CurlHandle handle(libcurl().easy_init());
  if (!handle) throw std::bad_alloc();
  libcurl().easy_setopt(handle.get(), CURLOPT_NOSIGNAL, 1L);
  return handle;
}

void append(CurlList& list, const std::string& item) {
  curl_slist* head = libcurl().slist_append(list.get(), item.c_str());
  if (head == nullptr) throw std::bad_alloc();
  if (!list) list.reset(head);
}

}  // namespace poolscope
