add_subdirectory(pool)

if(POOLSCOPE_BUILD_AGENT)
  poolscope_test(
    agent
    SOURCES control/journal_test.cpp control/pool_control_test.cpp server/strands_test.cpp
            telemetry/telemetry_test.cpp
    LIBRARIES poolscope::agent poolscope_agent_tree poolscope_test_support)
endif()
if(POOLSCOPE_BUILD_TOOLS)
  add_subdirectory(shared)
endif()
if(TARGET poolscope_jvm)
  add_subdirectory(jvm)
endif()
