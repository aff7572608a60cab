find_package(Qt6 REQUIRED COMPONENTS DBus Test Widgets)

poolscope_library(console_driver driver.cpp)
target_compile_options(poolscope_console_driver PRIVATE -O0)
target_link_libraries(poolscope_console_driver PUBLIC poolscope_console poolscope_test_support
                      PRIVATE Qt6::Test)

poolscope_test(
  console
  SOURCES alarms_test.cpp fleet_test.cpp names_test.cpp review_test.cpp sliders_test.cpp
          tuning_test.cpp unknowns_test.cpp views_test.cpp
  LIBRARIES poolscope::agent poolscope_console_driver poolscope_test_etcd Qt6::DBus Qt6::Test
  NEEDS etcd_host poolscope poolscopectl test_host)
target_compile_definitions(
  console_test PRIVATE POOLSCOPE_TRANSLATIONS="${PROJECT_SOURCE_DIR}/resources/translations")
