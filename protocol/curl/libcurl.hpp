#pragma once

#include <memory>
#include <string>

#include <curl/curl.h>

namespace poolscope {

/// libcurl's functions, each named without its `curl_`.
///
/// Nothing links libcurl: with the thirty libraries that it brings, it would slow every start, and
/// every host would need it. It is opened on first use instead.
struct Libcurl {
  decltype(&curl_easy_init) easy_init;
  decltype(&curl_easy_cleanup) easy_cleanup;
  decltype(&curl_easy_setopt) easy_setopt;
  decltype(&curl_easy_getinfo) easy_getinfo;
  decltype(&curl_easy_perform) easy_perform;
  decltype(&curl_easy_strerror) easy_strerror;

  decltype(&curl_slist_append) slist_append;
  decltype(&curl_slist_free_all) slist_free_all;

  decltype(&curl_multi_init) multi_init;
  decltype(&curl_multi_cleanup) multi_cleanup;
  decltype(&curl_multi_add_handle) multi_add_handle;
  decltype(&curl_multi_remove_handle) multi_remove_handle;
  decltype(&curl_multi_perform) multi_perform;
  decltype(&curl_multi_poll) multi_poll;
  decltype(&curl_multi_info_read) multi_info_read;
};

/// Opens and initialises libcurl on the first call, and never closes it. Thread-safe. Throws
/// std::runtime_error, which says what to install, if it cannot be opened.
const Libcurl& libcurl();

struct CurlDeleter {
  void operator()(CURL* handle) const { libcurl().easy_cleanup(handle); }
  void operator()(curl_slist* list) const { libcurl().slist_free_all(list); }
};

using CurlHandle = std::unique_ptr<CURL, CurlDeleter>;
using CurlList = std::unique_ptr<curl_slist, CurlDeleter>;

/// A handle that leaves the process's signals alone. Throws like `libcurl`.
CurlHandle make_curl_handle();

void append(CurlList& list, const std::string& item);

}  // namespace poolscope
