find_package(Qt6 6.4 REQUIRED COMPONENTS Widgets Charts Svg DBus LinguistTools)

poolscope_library(
  console
  alarms/alarm_words.cpp
  alarms/alarms_page.cpp
  alarms/notifier.cpp
  alarms/silence_menu.cpp
  charts/axes.cpp
  charts/distribution.cpp
  charts/lane_painter.cpp
  charts/lanes.cpp
  charts/line_plot.cpp
  charts/time_charts.cpp
  charts/time_window.cpp
  java/jvm_dialog.cpp
  java/stacks_dialog.cpp
  look/banner.cpp
  look/painting.cpp
  look/theme.cpp
  look/widgets.cpp
  look/words.cpp
  overview/overview_page.cpp
  overview/pool_cells.cpp
  overview/pool_groups.cpp
  overview/pool_summaries.cpp
  overview/welcome_page.cpp
  pool/chart_source.cpp
  pool/comparison.cpp
  pool/detail_tab.cpp
  pool/finding_words.cpp
  pool/findings_banner.cpp
  pool/instances_tab.cpp
  pool/large_total.cpp
  pool/log_tab.cpp
  pool/pool_header.cpp
  pool/pool_page.cpp
  pool/saving.cpp
  pool/trial_banner.cpp
  preferences.cpp
  saved_list.cpp
  session.cpp
  tables/cell_painter.cpp
  tables/row_model.cpp
  tables/row_view.cpp
  tables/table_card.cpp
  tuning/export_dialog.cpp
  tuning/rollout_dialog.cpp
  tuning/setting_editor.cpp
  tuning/shared_dialog.cpp
  tuning/tuner.cpp
  tuning/tuning_panel.cpp
  tuning/value_slider.cpp
  window/app_menu.cpp
  window/connect_dialog.cpp
  window/demo_process.cpp
  window/main_window.cpp
  window/sidebar.cpp
  window/toast.cpp)
target_link_libraries(
  poolscope_console
  PUBLIC poolscope_alarms poolscope_diagnosis poolscope_recording poolscope_shared poolscope_tuning
         Qt6::Widgets
  PRIVATE poolscope_attach Qt6::Charts Qt6::DBus Qt6::Svg)
target_compile_definitions(poolscope_console PUBLIC QT_NO_KEYWORDS)
# The time goes into Qt's own code, so more optimisation would only slow the build.
target_compile_options(poolscope_console PRIVATE $<$<CONFIG:Release>:-O1>)
target_precompile_headers(poolscope_console PRIVATE pch.hpp)

set(resources ${PROJECT_SOURCE_DIR}/resources)
qt_add_resources(
  poolscope_console look
  PREFIX /
  BASE ${resources}
  FILES ${resources}/console.qss ${resources}/icons/chevron.svg ${resources}/icons/poolscope.svg
        ${resources}/icons/symbols.svg)
# English has only its plural forms, so the target poolscope_console_lupdate leaves it alone.
qt_add_lupdate(poolscope_console TS_FILES ${resources}/translations/poolscope_zh_CN.ts
               OPTIONS -locations none -no-obsolete)
qt_add_lrelease(
  poolscope_console
  TS_FILES ${resources}/translations/poolscope_en.ts ${resources}/translations/poolscope_zh_CN.ts
  QM_FILES_OUTPUT_VARIABLE translations
  OPTIONS -silent)
qt_add_resources(
  poolscope_console translations
  PREFIX /translations
  BASE ${CMAKE_CURRENT_BINARY_DIR}
  FILES ${translations})

poolscope_program(poolscope main.cpp)
target_link_libraries(poolscope PRIVATE poolscope_console)
target_compile_definitions(poolscope PRIVATE POOLSCOPE_VERSION="${PROJECT_VERSION}")

install(TARGETS poolscope COMPONENT console)
install(FILES ${resources}/poolscope.desktop DESTINATION ${CMAKE_INSTALL_DATADIR}/applications
        COMPONENT console)
install(FILES ${resources}/icons/poolscope.svg
        DESTINATION ${CMAKE_INSTALL_DATADIR}/icons/hicolor/scalable/apps COMPONENT console)
