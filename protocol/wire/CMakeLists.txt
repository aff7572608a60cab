find_package(fmt REQUIRED)
find_package(nlohmann_json 3.11 REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(poolscope_zmq REQUIRED IMPORTED_TARGET GLOBAL libzmq>=4.3)
find_path(POOLSCOPE_CPPZMQ_INCLUDE zmq.hpp REQUIRED)
find_path(POOLSCOPE_FLATBUFFERS_INCLUDE flatbuffers/flatbuffers.h REQUIRED)
find_program(POOLSCOPE_FLATC flatc REQUIRED)

# The header-only libraries get namespaces of our own, so that they cannot collide with other
# versions in a host.
add_library(poolscope_cppzmq INTERFACE)
target_include_directories(poolscope_cppzmq SYSTEM INTERFACE ${POOLSCOPE_CPPZMQ_INCLUDE})
target_compile_definitions(poolscope_cppzmq INTERFACE zmq=poolscope_zmq)
target_link_libraries(poolscope_cppzmq INTERFACE PkgConfig::poolscope_zmq)

set(generated ${CMAKE_CURRENT_BINARY_DIR}/poolscope_generated.h)
add_custom_command(
  OUTPUT ${generated}
  COMMAND ${POOLSCOPE_FLATC} --cpp --scoped-enums ${CMAKE_CURRENT_SOURCE_DIR}/poolscope.fbs
  DEPENDS poolscope.fbs)

poolscope_library(wire INSTALL address.cpp announcement.cpp decoder.cpp encoder.cpp files.cpp
                  inbox.cpp json.cpp jvm_request.cpp keys.cpp paths.cpp received.cpp
                  shared_json.cpp ${generated})
target_include_directories(poolscope_wire SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR}
                                                         ${POOLSCOPE_FLATBUFFERS_INCLUDE})
target_compile_definitions(poolscope_wire PRIVATE flatbuffers=poolscope_flatbuffers)
target_link_libraries(
  poolscope_wire
  PUBLIC poolscope_model
  PRIVATE fmt::fmt PkgConfig::poolscope_zmq $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>
          $<BUILD_INTERFACE:poolscope_protocol_tree>)

# What code that uses the wire's private headers needs.
add_library(poolscope_wire_private INTERFACE)
target_link_libraries(poolscope_wire_private INTERFACE poolscope_wire poolscope_protocol_tree
                                                       fmt::fmt nlohmann_json::nlohmann_json)
