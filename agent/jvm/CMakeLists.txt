find_package(Java 11 QUIET COMPONENTS Development)
if(Java_FOUND)
  file(REAL_PATH ${Java_JAVAC_EXECUTABLE} javac)
  cmake_path(GET javac PARENT_PATH jdk_bin)
  find_path(POOLSCOPE_JVMTI_INCLUDE jvmti.h HINTS ${jdk_bin}/../include)
endif()
if(NOT Java_FOUND OR NOT POOLSCOPE_JVMTI_INCLUDE)
  message(STATUS "No JDK 11 or later was found, so the JVM agent is not built")
  return()
endif()

set(hooks hooks/PoolscopeClock.java hooks/PoolscopeHooks.java hooks/PoolscopeMeter.java)
set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/hook_classes.cpp)
add_custom_command(
  OUTPUT ${embedded}
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
  COMMAND ${Java_JAVAC_EXECUTABLE} --release 8 -Xlint:all,-options -d ${classes} ${hooks}
  COMMAND ${CMAKE_COMMAND} -DCLASSES=${classes} -DOUTPUT=${embedded} -P embed_hooks.cmake
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  DEPENDS ${hooks} embed_hooks.cmake)

# The parts that need no JVM.
poolscope_library(jvm_logic bytecode/class_edits.cpp bytecode/class_file.cpp bytecode/prepend.cpp
                  discovery/admission.cpp discovery/pool_name.cpp pools/wait_estimator.cpp)
target_link_libraries(poolscope_jvm_logic PUBLIC poolscope_model poolscope_agent_tree
                                                 poolscope_protocol_tree)

add_library(
  poolscope_jvm SHARED
  attachment.cpp entry.cpp ${embedded}
  discovery/catalog.cpp discovery/search.cpp
  pools/executor_pool.cpp pools/fork_join_pool.cpp pools/java_adapter.cpp pools/java_pool.cpp
  pools/jetty_pool.cpp pools/meter.cpp pools/rejection_handler.cpp pools/work_queue.cpp
  pools/worker_watch.cpp
  vm/instrumentation.cpp vm/java.cpp vm/methods.cpp vm/reflection.cpp)
poolscope_configure(poolscope_jvm)
target_include_directories(poolscope_jvm SYSTEM PRIVATE ${POOLSCOPE_JVMTI_INCLUDE}
                                                        ${POOLSCOPE_JVMTI_INCLUDE}/linux)
target_link_libraries(poolscope_jvm PRIVATE poolscope_jvm_logic poolscope_etcd
                                            poolscope_wire_private)
# A JVM unloads an agent that reports a failure, and would pull the code from under its threads.
# The old kind of search path also serves the libraries that this one needs.
target_link_options(
  poolscope_jvm PRIVATE LINKER:-z,nodelete,-z,defs,--disable-new-dtags
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
# The bundle's copies come last, so that they never stand in for a library that the system has:
# the program may need it too, and in a later version.
set(search_path /usr/lib/${CMAKE_LIBRARY_ARCHITECTURE} /usr/lib64 /usr/lib "$ORIGIN/needed")
set(folder ${PROJECT_BINARY_DIR}/bin/${POOLSCOPE_BIN_TO_LIB})
cmake_path(NORMAL_PATH folder)
set_target_properties(
  poolscope_jvm
  PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder}
             LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
             BUILD_WITH_INSTALL_RPATH ON
             INSTALL_RPATH "${search_path}"
             INSTALL_RPATH_USE_LINK_PATH ON)

set(bundle ${folder}/poolscope-jvm)
set(tarball ${PROJECT_BINARY_DIR}/poolscope-jvm-${PROJECT_VERSION}-${CMAKE_SYSTEM_PROCESSOR}.tar.gz)
add_custom_command(
  OUTPUT ${tarball}
  COMMAND ${CMAKE_COMMAND} -DLIBRARY=$<TARGET_FILE:poolscope_jvm> -DFOLDER=${bundle}
          -DOBJDUMP=${CMAKE_OBJDUMP} -P ${CMAKE_CURRENT_SOURCE_DIR}/bundle.cmake
  COMMAND ${CMAKE_COMMAND} -E chdir ${folder} ${CMAKE_COMMAND} -E tar czf ${tarball} poolscope-jvm
  DEPENDS poolscope_jvm bundle.cmake)
add_custom_target(poolscope_jvm_bundle ALL DEPENDS ${tarball})

install(TARGETS poolscope_jvm LIBRARY COMPONENT jvm)
install(DIRECTORY ${bundle} TYPE LIB COMPONENT jvm)
