install(DIRECTORY include/ TYPE INCLUDE COMPONENT development)
add_subdirectory(pool)

if(POOLSCOPE_BUILD_AGENT)
  poolscope_library(
    agent INSTALL
    control/audit_log.cpp control/host_limits.cpp control/journal.cpp control/journal_lines.cpp
    control/journal_record.cpp control/layered_pool.cpp control/line_reader.cpp
    control/pool_actions.cpp control/pool_control.cpp control/pool_sharing.cpp
    server/access.cpp server/agent.cpp server/clients_file.cpp server/configuration.cpp
    server/endpoint.cpp server/gate.cpp server/host_callbacks.cpp server/journal_writer.cpp
    server/listen_address.cpp server/passage.cpp server/presence.cpp server/process_hooks.cpp
    server/published_pool.cpp server/reporter.cpp server/running_agent.cpp server/server.cpp
    server/strands.cpp server/watcher.cpp
    shared/file_feed.cpp shared/shared_layer.cpp shared/sharing.cpp
    telemetry/alarm_judge.cpp telemetry/past.cpp telemetry/pool_telemetry.cpp)
  target_link_libraries(
    poolscope_agent
    PUBLIC poolscope_pool
    PRIVATE poolscope_wire $<BUILD_INTERFACE:poolscope_wire_private>
            $<BUILD_INTERFACE:poolscope_cppzmq> $<BUILD_INTERFACE:poolscope_agent_tree>)
endif()

if(POOLSCOPE_BUILD_ETCD)
  poolscope_library(etcd INSTALL shared/etcd_feed.cpp shared/etcd_values.cpp)
  target_link_libraries(
    poolscope_etcd
    PUBLIC poolscope_agent
    PRIVATE poolscope_etcd_client $<BUILD_INTERFACE:poolscope_wire_private>
            $<BUILD_INTERFACE:poolscope_agent_tree>)
endif()

if(POOLSCOPE_BUILD_TOOLS)
  add_subdirectory(examples/demo)
endif()

if(POOLSCOPE_BUILD_JVM)
  add_subdirectory(jvm)
endif()
