foreach(jar tomcat10-embed-core tomcat10-annotations-api jetty9-http jetty9-io jetty9-server
            jetty9-util servlet-api spring3-beans spring3-context spring3-core spring3-expression
            commons-logging)
  find_file(POOLSCOPE_JAR_${jar} ${jar}.jar PATHS /usr/share/java REQUIRED)
  list(APPEND jars ${POOLSCOPE_JAR_${jar}})
endforeach()
list(JOIN jars : class_path)

set(classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
file(GLOB programs CONFIGURE_DEPENDS programs/*.java)
file(GLOB with_parameters CONFIGURE_DEPENDS programs/with_parameters/*.java)
set(javac ${Java_JAVAC_EXECUTABLE} --release 8 -Xlint:-options -d ${classes})
add_custom_command(
  OUTPUT ${classes}/Program.class
  COMMAND ${javac} -parameters ${with_parameters}
  COMMAND ${javac} -g -cp ${classes}:${class_path} ${programs}
  DEPENDS ${programs} ${with_parameters})
add_custom_target(java_programs DEPENDS ${classes}/Program.class)

cmake_path(GET POOLSCOPE_JVMTI_INCLUDE PARENT_PATH jdk)
poolscope_library(java_support http_load.cpp java_program.cpp)
target_link_libraries(poolscope_java_support PUBLIC poolscope_test_support)
target_compile_definitions(
  poolscope_java_support PRIVATE JAVA_CLASSES="${classes}" JAVA_LIBRARIES="${class_path}"
                                 DEFAULT_JDK="${jdk}" JVM_LIBRARY="$<TARGET_FILE:poolscope_jvm>")
add_dependencies(poolscope_java_support java_programs poolscope_jvm_bundle poolscopectl)

poolscope_test(
  jvm
  SOURCES attach_test.cpp handlers_test.cpp logic_test.cpp pools_test.cpp servers_test.cpp
  LIBRARIES poolscope_core poolscope_java_support poolscope_jvm_logic poolscope_test_etcd)
target_compile_definitions(jvm_test PRIVATE CONTAIN_SCRIPT="${CMAKE_CURRENT_SOURCE_DIR}/contain")

if(POOLSCOPE_BUILD_CONSOLE)
  find_package(Qt6 REQUIRED COMPONENTS DBus Test Widgets)
  poolscope_test(jvm_console SOURCES console_test.cpp
                 LIBRARIES poolscope_console_driver poolscope_java_support)
endif()
