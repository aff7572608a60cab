poolscope_test(
  e2e
  SOURCES bare_peers.cpp commands_test.cpp ctl_test.cpp guest_test.cpp machines_test.cpp
          peers_test.cpp remote_test.cpp tcp.cpp
  LIBRARIES poolscope::agent poolscope_cppzmq poolscope_test_support
  NEEDS hard_host poolscopectl test_host)
set_property(SOURCE machines_test.cpp PROPERTY COMPILE_DEFINITIONS
             MACHINE_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/machine.sh")
find_library(FAKETIME_LIBRARY libfaketimeMT.so.1 PATH_SUFFIXES faketime REQUIRED)
set_property(SOURCE guest_test.cpp PROPERTY COMPILE_DEFINITIONS
             FAKETIME_LIBRARY="${FAKETIME_LIBRARY}")

poolscope_program(hard_host hard_host.cpp)
target_compile_options(hard_host PRIVATE -O0)
target_link_libraries(hard_host PRIVATE poolscope::agent)

add_subdirectory(shared)
if(POOLSCOPE_BUILD_CONSOLE)
  add_subdirectory(console)
endif()
