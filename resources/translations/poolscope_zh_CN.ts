<?xml version="1.0" encoding="utf-8"?>
<!DOCTYPE TS>
<TS version="2.1" language="zh_CN" sourcelanguage="en">
<context>
    <name>Tr</name>
    <message>
        <source>Firing</source>
        <translation>正在告警</translation>
    </message>
    <message>
        <source>Alarm</source>
        <translation>告警</translation>
    </message>
    <message>
        <source>Pool</source>
        <translation>线程池</translation>
    </message>
    <message>
        <source>Figures</source>
        <translation>数值</translation>
    </message>
    <message>
        <source>Since</source>
        <translation>开始时间</translation>
    </message>
    <message>
        <source>No alarm is firing.</source>
        <translation>当前没有告警。</translation>
    </message>
    <message>
        <source>Silences</source>
        <translation>静默</translation>
    </message>
    <message>
        <source>Until</source>
        <translation>截止时间</translation>
    </message>
    <message>
        <source>Reason</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Who</source>
        <translation>操作人</translation>
    </message>
    <message>
        <source>No pool is silenced. A silence stops notifications in every console and monitor.</source>
        <translation>没有静默的线程池。静默会停止所有控制台和监控进程的通知。</translation>
    </message>
    <message>
        <source>Silence…</source>
        <translation>静默…</translation>
    </message>
    <message>
        <source>End the silence</source>
        <translation>结束静默</translation>
    </message>
    <message>
        <source>Alarms</source>
        <translation>告警</translation>
    </message>
    <message>
        <source>Double-click a row to open its pool.</source>
        <translation>双击一行可打开对应的线程池。</translation>
    </message>
    <message>
        <source>Reason, for the audit log</source>
        <translation>变更原因（记入审计日志）</translation>
    </message>
    <message>
        <source>%1 is silenced for %2.</source>
        <translation>%1 已静默 %2。</translation>
    </message>
    <message>
        <source>Silence for %1</source>
        <translation>静默 %1</translation>
    </message>
    <message>
        <source>%1 is no longer silenced.</source>
        <translation>%1 已结束静默。</translation>
    </message>
    <message>
        <source>%1 tasks · mean %2 · longest %3</source>
        <translation>%1 个任务 · 平均 %2 · 最长 %3</translation>
    </message>
    <message>
        <source>No task was timed in this range.</source>
        <translation>此时间范围内没有任务计时。</translation>
    </message>
    <message>
        <source>%1, peak %2</source>
        <translation>%1，峰值 %2</translation>
    </message>
    <message>
        <source>Throughput</source>
        <translation>吞吐量</translation>
    </message>
    <message>
        <source>Threads</source>
        <translation>线程</translation>
    </message>
    <message>
        <source>Queue</source>
        <translation>队列</translation>
    </message>
    <message>
        <source>Latency</source>
        <translation>耗时</translation>
    </message>
    <message>
        <source>alarm at</source>
        <translation>告警阈值</translation>
    </message>
    <message>
        <source>active</source>
        <translation>活跃</translation>
    </message>
    <message>
        <source>alive</source>
        <translation>存活</translation>
    </message>
    <message>
        <source>queued</source>
        <translation>排队</translation>
    </message>
    <message>
        <source>done</source>
        <translation>完成</translation>
    </message>
    <message>
        <source>rejected</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>failed</source>
        <translation>失败</translation>
    </message>
    <message>
        <source>dropped</source>
        <translation>丢弃</translation>
    </message>
    <message>
        <source>expired</source>
        <translation>过期</translation>
    </message>
    <message>
        <source>estimated wait</source>
        <translation>等待（估算）</translation>
    </message>
    <message>
        <source>wait</source>
        <translation>等待</translation>
    </message>
    <message>
        <source>run</source>
        <translation>执行</translation>
    </message>
    <message>
        <source>wait alarm</source>
        <translation>等待阈值</translation>
    </message>
    <message>
        <source>run alarm</source>
        <translation>执行阈值</translation>
    </message>
    <message>
        <source>Active threads</source>
        <translation>活跃线程</translation>
    </message>
    <message>
        <source>Wait p99</source>
        <translation>等待 p99</translation>
    </message>
    <message>
        <source>%1 alarm cleared</source>
        <translation>%1告警解除</translation>
    </message>
    <message>
        <source>%1 alarm fired</source>
        <translation>%1告警触发</translation>
    </message>
    <message>
        <source>Charts</source>
        <translation>图表</translation>
    </message>
    <message>
        <source>Reading the history…</source>
        <translation>正在读取历史数据…</translation>
    </message>
    <message>
        <source>Nothing was recorded in this range.</source>
        <translation>此时间范围内没有记录。</translation>
    </message>
    <message>
        <source>Copy</source>
        <translation>复制</translation>
    </message>
    <message>
        <source>Copied</source>
        <translation>已复制</translation>
    </message>
    <message>
        <source>Threads kept</source>
        <translation>核心线程数</translation>
    </message>
    <message>
        <source>Threads at most</source>
        <translation>最大线程数</translation>
    </message>
    <message>
        <source>Tasks that may wait; 0 hands each straight to a worker</source>
        <translation>可排队的任务数；为 0 时任务直接交给工作线程</translation>
    </message>
    <message>
        <source>How long a worker above core stays idle before it leaves</source>
        <translation>超出 core 的工作线程空闲多久后退出</translation>
    </message>
    <message>
        <source>Whether idle core workers leave too</source>
        <translation>空闲的核心线程是否也退出</translation>
    </message>
    <message>
        <source>Whether the queue fills or the threads grow first</source>
        <translation>先填满队列，还是先增加线程</translation>
    </message>
    <message>
        <source>What happens to a task when the pool is full</source>
        <translation>线程池已满时如何处理任务</translation>
    </message>
    <message>
        <source>The longest that policy block waits for room</source>
        <translation>block 策略等待空位的最长时间</translation>
    </message>
    <message>
        <source>Drop a task that has waited this long</source>
        <translation>丢弃等待超过此时长的任务</translation>
    </message>
    <message>
        <source>Alarm at this share of max active</source>
        <translation>活跃线程占 max 的比例达到此值时告警</translation>
    </message>
    <message>
        <source>Alarm at this share of capacity queued</source>
        <translation>排队任务占 capacity 的比例达到此值时告警</translation>
    </message>
    <message>
        <source>Alarm at this many rejections in one second</source>
        <translation>一秒内的拒绝数达到此值时告警</translation>
    </message>
    <message>
        <source>Alarm when tasks wait longer than this</source>
        <translation>任务等待超过此时长时告警</translation>
    </message>
    <message>
        <source>Alarm when a task runs longer than this</source>
        <translation>任务执行超过此时长时告警</translation>
    </message>
    <message>
        <source>How long a condition must hold to fire, and be absent to clear</source>
        <translation>条件持续多久才触发告警，消失多久才解除</translation>
    </message>
    <message>
        <source>code</source>
        <translation>代码</translation>
    </message>
    <message>
        <source>shared</source>
        <translation>共享</translation>
    </message>
    <message>
        <source>override</source>
        <translation>覆盖</translation>
    </message>
    <message>
        <source>trial</source>
        <translation>试运行</translation>
    </message>
    <message>
        <source>Set</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>Reset</source>
        <translation>重置</translation>
    </message>
    <message>
        <source>Undo</source>
        <translation>撤销</translation>
    </message>
    <message>
        <source>Trial</source>
        <translation>试运行</translation>
    </message>
    <message>
        <source>Kept</source>
        <translation>已保留</translation>
    </message>
    <message>
        <source>Trial ended</source>
        <translation>试运行结束</translation>
    </message>
    <message>
        <source>Silence</source>
        <translation>静默</translation>
    </message>
    <message>
        <source>Set by the program</source>
        <translation>程序设置</translation>
    </message>
    <message>
        <source>Shared</source>
        <translation>共享</translation>
    </message>
    <message>
        <source>Masked</source>
        <translation>被覆盖</translation>
    </message>
    <message>
        <source>Not reached</source>
        <translation>未连通</translation>
    </message>
    <message>
        <source>The shared settings stay as they are</source>
        <translation>共享设置保持不变</translation>
    </message>
    <message>
        <source>unset</source>
        <translation>未设置</translation>
    </message>
    <message>
        <source>Change the shared settings of %1</source>
        <translation>修改 %1 的共享设置</translation>
    </message>
    <message>
        <source>They are kept in etcd. Every instance of the app follows them, also one that starts later.</source>
        <translation>共享设置保存在 etcd 中。应用的每个实例都会采用，包括之后启动的实例。</translation>
    </message>
    <message>
        <source>In force</source>
        <translation>生效值</translation>
    </message>
    <message>
        <source>Why</source>
        <translation>原因</translation>
    </message>
    <message>
        <source>Share</source>
        <translation>共享给所有实例</translation>
    </message>
    <message>
        <source>This console is not connected to the app&apos;s etcd</source>
        <translation>此控制台未连接到该应用的 etcd</translation>
    </message>
    <message>
        <source>Add it under Connect, or start the console with --etcd.</source>
        <translation>请在“连接”中添加，或用 --etcd 启动控制台。</translation>
    </message>
    <message>
        <source>Reading from etcd…</source>
        <translation>正在读取 etcd…</translation>
    </message>
    <message>
        <source>Writing to etcd…</source>
        <translation>正在写入 etcd…</translation>
    </message>
    <message>
        <source>Its own override will mask the change</source>
        <translation>该实例自己的覆盖值优先，此修改不会生效</translation>
    </message>
    <message>
        <source>Remove every shared setting of this pool</source>
        <translation>移除此线程池的全部共享设置</translation>
    </message>
    <message>
        <source>Through etcd</source>
        <translation>通过 etcd</translation>
    </message>
    <message>
        <source>URLs of etcd</source>
        <translation>etcd 的 URL</translation>
    </message>
    <message>
        <source>Follows every agent that is registered there. A login and certificates come from the POOLSCOPE_ETCD_… variables.</source>
        <translation>跟踪在其中注册的所有代理。登录信息和证书取自 POOLSCOPE_ETCD_… 环境变量。</translation>
    </message>
    <message>
        <source>That is not an etcd URL</source>
        <translation>这不是 etcd 的 URL</translation>
    </message>
    <message>
        <source>the registry</source>
        <translation>注册中心</translation>
    </message>
    <message>
        <source>Override dropped</source>
        <translation>覆盖值失效</translation>
    </message>
    <message>
        <source>Refused</source>
        <translation>已拒绝</translation>
    </message>
    <message>
        <source>Applied</source>
        <translation>已生效</translation>
    </message>
    <message>
        <source>Conflict</source>
        <translation>冲突</translation>
    </message>
    <message>
        <source>No reply</source>
        <translation>无应答</translation>
    </message>
    <message>
        <source>activity</source>
        <translation>活跃度</translation>
    </message>
    <message>
        <source>queue</source>
        <translation>队列</translation>
    </message>
    <message>
        <source>rejections</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>lost</source>
        <translation>失联</translation>
    </message>
    <message>
        <source>Connecting</source>
        <translation>连接中</translation>
    </message>
    <message>
        <source>Live</source>
        <translation>实时</translation>
    </message>
    <message>
        <source>Stale</source>
        <translation>无响应</translation>
    </message>
    <message>
        <source>Ended</source>
        <translation>已结束</translation>
    </message>
    <message>
        <source>%1 of max is active (threshold %2)</source>
        <translation>活跃线程占 max 的 %1（阈值 %2）</translation>
    </message>
    <message>
        <source>The backlog keeps growing: %1 tasks queued</source>
        <translation>积压持续增长：%1 个任务在排队</translation>
    </message>
    <message>
        <source>%1 of the queue is in use (threshold %2)</source>
        <translation>队列已使用 %1（阈值 %2）</translation>
    </message>
    <message>
        <source>%1 rejected in one second (threshold %2)</source>
        <translation>一秒内拒绝了 %1 个任务（阈值 %2）</translation>
    </message>
    <message>
        <source>A task waited %1 (threshold %2)</source>
        <translation>有任务等待了 %1（阈值 %2）</translation>
    </message>
    <message>
        <source>A task ran for %1 (threshold %2)</source>
        <translation>有任务执行了 %1（阈值 %2）</translation>
    </message>
    <message>
        <source>Task “%1” ran for %2 (threshold %3)</source>
        <translation>任务“%1”执行了 %2（阈值 %3）</translation>
    </message>
    <message>
        <source>Search apps, instances and pools</source>
        <translation>搜索应用、实例和线程池</translation>
    </message>
    <message>
        <source>Pools</source>
        <translation>线程池</translation>
    </message>
    <message>
        <source>State</source>
        <translation>状态</translation>
    </message>
    <message>
        <source>Rejected</source>
        <translation>拒绝</translation>
    </message>
    <message>
        <source>Run p99</source>
        <translation>执行 p99</translation>
    </message>
    <message>
        <source>Connections…</source>
        <translation>连接…</translation>
    </message>
    <message>
        <source>Nothing matches the search.</source>
        <translation>没有符合搜索条件的结果。</translation>
    </message>
    <message>
        <source>Overview</source>
        <translation>总览</translation>
    </message>
    <message>
        <source>In alarm</source>
        <translation>告警中</translation>
    </message>
    <message numerus="yes">
        <source>%n app(s)</source>
        <translation>
            <numerusform>%n 个应用</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n instance(s)</source>
        <translation>
            <numerusform>%n 个实例</numerusform>
        </translation>
    </message>
    <message>
        <source>recorded from %1 to %2</source>
        <translation>录制于 %1 至 %2</translation>
    </message>
    <message>
        <source>%1 stands out</source>
        <translation>%1 离群</translation>
    </message>
    <message>
        <source>stands out</source>
        <translation>离群</translation>
    </message>
    <message>
        <source>%1 %2, against %3</source>
        <translation>%1 %2，典型值 %3</translation>
    </message>
    <message>
        <source>Run p50</source>
        <translation>执行 p50</translation>
    </message>
    <message>
        <source>Load</source>
        <translation>负载</translation>
    </message>
    <message>
        <source>unreadable</source>
        <translation>无法读取</translation>
    </message>
    <message>
        <source>No alarm</source>
        <translation>无告警</translation>
    </message>
    <message>
        <source>silenced</source>
        <translation>已静默</translation>
    </message>
    <message>
        <source>Mean of the last second. Recent peak: %1</source>
        <translation>最近一秒的平均值。近期峰值：%1</translation>
    </message>
    <message>
        <source>Example code</source>
        <translation>示例代码</translation>
    </message>
    <message>
        <source>No pools yet</source>
        <translation>还没有线程池</translation>
    </message>
    <message>
        <source>Poolscope is watching this machine. A pool appears here within a second of being published.</source>
        <translation>Poolscope 正在监视本机。线程池发布后一秒内就会出现在这里。</translation>
    </message>
    <message>
        <source>Publish a pool from your program</source>
        <translation>从你的程序发布线程池</translation>
    </message>
    <message>
        <source>Link poolscope::agent, and run the program as this user. It needs no set-up.</source>
        <translation>链接 poolscope::agent，并以当前用户运行程序，无需任何配置。</translation>
    </message>
    <message>
        <source>Try the demo</source>
        <translation>试用演示</translation>
    </message>
    <message>
        <source>A small service with real pools, some of them in trouble.</source>
        <translation>一个带有真实线程池的小型服务，其中几个线程池有问题。</translation>
    </message>
    <message>
        <source>Start the demo</source>
        <translation>启动演示</translation>
    </message>
    <message>
        <source>not attached</source>
        <translation>未附加</translation>
    </message>
    <message>
        <source>attached</source>
        <translation>已附加</translation>
    </message>
    <message>
        <source>cannot attach</source>
        <translation>无法附加</translation>
    </message>
    <message>
        <source>in a container</source>
        <translation>在容器中</translation>
    </message>
    <message>
        <source>Attach to a Java program</source>
        <translation>附加到 Java 程序</translation>
    </message>
    <message>
        <source>Attach to a Java program…</source>
        <translation>附加到 Java 程序…</translation>
    </message>
    <message>
        <source>Its pools appear like any others. It needs no restart and no change to its code, and attaching changes no setting.</source>
        <translation>它的线程池会像其他线程池一样显示。无需重启，无需改代码，附加也不会更改任何设置。</translation>
    </message>
    <message>
        <source>JVMs on this machine</source>
        <translation>本机的 JVM</translation>
    </message>
    <message>
        <source>Program</source>
        <translation>程序</translation>
    </message>
    <message>
        <source>User</source>
        <translation>用户</translation>
    </message>
    <message>
        <source>Agent</source>
        <translation>代理</translation>
    </message>
    <message>
        <source>No JVM is running on this machine.</source>
        <translation>本机没有正在运行的 JVM。</translation>
    </message>
    <message>
        <source>Apply stored overrides</source>
        <translation>启用已保存的覆盖值</translation>
    </message>
    <message>
        <source>Attach</source>
        <translation>附加</translation>
    </message>
    <message>
        <source>Detach</source>
        <translation>分离</translation>
    </message>
    <message>
        <source>App name</source>
        <translation>应用名</translation>
    </message>
    <message>
        <source>Its main class or jar</source>
        <translation>默认为主类名或 jar 名</translation>
    </message>
    <message>
        <source>Unlock the console to attach or detach.</source>
        <translation>解锁控制台后才能附加或分离。</translation>
    </message>
    <message>
        <source>This JVM cannot be attached to</source>
        <translation>无法附加到此 JVM</translation>
    </message>
    <message>
        <source>Attaching…</source>
        <translation>正在附加…</translation>
    </message>
    <message>
        <source>The agent was not attached</source>
        <translation>附加失败</translation>
    </message>
    <message>
        <source>Detached</source>
        <translation>已分离</translation>
    </message>
    <message>
        <source>Trials are reverted. Other changes stay until the program restarts.</source>
        <translation>试运行已还原。其他更改保持到程序重启为止。</translation>
    </message>
    <message>
        <source>Detaching…</source>
        <translation>正在分离…</translation>
    </message>
    <message>
        <source>The agent was not detached</source>
        <translation>分离失败</translation>
    </message>
    <message>
        <source>Stored for %1, and not applied: %2</source>
        <translation>%1 已保存但未应用：%2</translation>
    </message>
    <message>
        <source>Pools found: %1. Those that it makes later appear by themselves.</source>
        <translation>找到 %1 个线程池。之后创建的会自动出现。</translation>
    </message>
    <message>
        <source>Attached to %1 as %2</source>
        <translation>已附加到 %1，名称为 %2</translation>
    </message>
    <message>
        <source>Workers&apos; stacks</source>
        <translation>工作线程的调用栈</translation>
    </message>
    <message>
        <source>Workers that are in the same place share a row. The commonest comes first.</source>
        <translation>调用栈相同的工作线程合为一行，数量最多的排在最前。</translation>
    </message>
    <message>
        <source>Places</source>
        <translation>所在位置</translation>
    </message>
    <message>
        <source>Where</source>
        <translation>位置</translation>
    </message>
    <message>
        <source>The pool has no workers now.</source>
        <translation>线程池当前没有工作线程。</translation>
    </message>
    <message>
        <source>Take again</source>
        <translation>重新获取</translation>
    </message>
    <message>
        <source>Stack</source>
        <translation>调用栈</translation>
    </message>
    <message>
        <source>Taken at %1</source>
        <translation>获取于 %1</translation>
    </message>
    <message>
        <source>Stacks…</source>
        <translation>调用栈…</translation>
    </message>
    <message>
        <source>It needs no restart, and no change to its code.</source>
        <translation>无需重启，无需改代码。</translation>
    </message>
    <message>
        <source>Choose a JVM…</source>
        <translation>选择 JVM…</translation>
    </message>
    <message>
        <source>Connect…</source>
        <translation>连接…</translation>
    </message>
    <message>
        <source>Replay an incident</source>
        <translation>回放故障</translation>
    </message>
    <message>
        <source>Open a recording that a colleague saved.</source>
        <translation>打开同事保存的录制文件。</translation>
    </message>
    <message>
        <source>Open…</source>
        <translation>打开…</translation>
    </message>
    <message>
        <source>%1 of %2 instances</source>
        <translation>%2 个实例中的 %1 个</translation>
    </message>
    <message>
        <source>unnamed task</source>
        <translation>未命名任务</translation>
    </message>
    <message>
        <source>idle</source>
        <translation>空闲</translation>
    </message>
    <message>
        <source>Wait time</source>
        <translation>等待时间</translation>
    </message>
    <message>
        <source>Run time</source>
        <translation>执行时间</translation>
    </message>
    <message>
        <source>Named tasks, since the start</source>
        <translation>命名任务（自启动以来）</translation>
    </message>
    <message>
        <source>Task</source>
        <translation>任务</translation>
    </message>
    <message>
        <source>Share of run time</source>
        <translation>执行时间占比</translation>
    </message>
    <message>
        <source>Count</source>
        <translation>次数</translation>
    </message>
    <message>
        <source>Longest</source>
        <translation>最长</translation>
    </message>
    <message>
        <source>No task has a name. Give one as the first argument of post or submit.</source>
        <translation>没有命名的任务。可将名称作为 post 或 submit 的第一个参数传入。</translation>
    </message>
    <message>
        <source>Workers</source>
        <translation>工作线程</translation>
    </message>
    <message>
        <source>Thread</source>
        <translation>线程</translation>
    </message>
    <message>
        <source>Running for</source>
        <translation>已执行</translation>
    </message>
    <message>
        <source>On a CPU</source>
        <translation>占用 CPU</translation>
    </message>
    <message>
        <source>Waiting for a CPU</source>
        <translation>等待 CPU</translation>
    </message>
    <message>
        <source>No workers are reported.</source>
        <translation>没有上报的工作线程。</translation>
    </message>
    <message>
        <source>Tasks wait %1</source>
        <translation>任务等待 %1</translation>
    </message>
    <message>
        <source>Tasks wait %1, and %2 were lost in %3 (%4)</source>
        <translation>任务等待 %1，%3 内丢失了 %2 个（%4）</translation>
    </message>
    <message>
        <source>%1 tasks a second of %2 each need %3 threads</source>
        <translation>每秒 %1 个任务、每个耗时 %2，需要 %3 个线程</translation>
    </message>
    <message numerus="yes">
        <source>%n worker(s) made no progress for up to %1.</source>
        <translation>
            <numerusform>%n 个工作线程没有进展，最长已达 %1。</numerusform>
        </translation>
    </message>
    <message>
        <source>Running: %1.</source>
        <translation>正在执行：%1。</translation>
    </message>
    <message>
        <source>Too few threads</source>
        <translation>线程不足</translation>
    </message>
    <message>
        <source>The long queue keeps max from being used</source>
        <translation>队列过长，max 从未生效</translation>
    </message>
    <message>
        <source>Short of CPU, not of threads</source>
        <translation>缺的是 CPU，不是线程</translation>
    </message>
    <message>
        <source>Limited by something downstream</source>
        <translation>受下游限制</translation>
    </message>
    <message>
        <source>Bursts overflow the queue</source>
        <translation>突发流量挤满队列</translation>
    </message>
    <message>
        <source>Workers are stuck</source>
        <translation>工作线程卡住</translation>
    </message>
    <message>
        <source>More threads than it needs</source>
        <translation>线程多于所需</translation>
    </message>
    <message>
        <source>%1. %2, but there are %3.</source>
        <translation>%1。%2，但只有 %3 个。</translation>
    </message>
    <message>
        <source>%1. %2, but there are %3, blocked %4 of the time.</source>
        <translation>%1。%2，但只有 %3 个，且 %4 的时间处于阻塞。</translation>
    </message>
    <message>
        <source>%1, but the queue never fills (peak %2 of %3), so the pool stays at %4 of %5 threads. %6.</source>
        <translation>%1，但队列从未填满（峰值 %2，容量 %3），因此线程数停在 %4 个（上限 %5）。%6。</translation>
    </message>
    <message>
        <source>%1, and workers spend %2 of their busy time on a CPU or waiting for one.</source>
        <translation>%1，且工作线程忙碌时有 %2 的时间在占用或等待 CPU。</translation>
    </message>
    <message>
        <source>With %1 busy threads instead of %2, tasks run %3 instead of %4, and %5 finish a second instead of %6.</source>
        <translation>忙碌线程从 %2 个增至 %1 个后，任务耗时从 %4 变为 %3，每秒完成数从 %6 变为 %5。</translation>
    </message>
    <message>
        <source>%1 tasks were lost in %2 (%3), though the work needs only %4 of %5 threads. The queue holds %6.</source>
        <translation>%2 内丢失了 %1 个任务（%3），而负载只需要 %5 个线程中的 %4 个。队列容量为 %6。</translation>
    </message>
    <message>
        <source>%1 threads are kept, but in %2 no more than %3 were busy at once. %4.</source>
        <translation>保留了 %1 个线程，但 %2 内同时忙碌的不超过 %3 个。%4。</translation>
    </message>
    <message>
        <source>Add CPUs or instances, or make the tasks cheaper.</source>
        <translation>请增加 CPU 或实例，或降低任务开销。</translation>
    </message>
    <message>
        <source>Find what these tasks wait for, and give it a timeout.</source>
        <translation>请查明这些任务在等待什么，并为其设置超时。</translation>
    </message>
    <message>
        <source>Look for what the tasks share, such as a database or a lock.</source>
        <translation>请检查任务共用的资源，例如数据库或锁。</translation>
    </message>
    <message>
        <source>The advice is as far as the host allows.</source>
        <translation>建议值已达宿主程序允许的上限。</translation>
    </message>
    <message>
        <source>The host does not allow the change that this needs. Make it in code.</source>
        <translation>宿主程序不允许所需的变更，请在代码中修改。</translation>
    </message>
    <message>
        <source>No setting would help: the load has to be spread or lowered.</source>
        <translation>调整设置无济于事：需要分散或降低负载。</translation>
    </message>
    <message>
        <source>Try for %1</source>
        <translation>试运行 %1</translation>
    </message>
    <message>
        <source>Show the next finding</source>
        <translation>显示下一条诊断</translation>
    </message>
    <message>
        <source>A trial reverts by itself unless you keep it, even if this console dies.</source>
        <translation>试运行到期会自动还原，除非你选择保留；即使控制台退出也是如此。</translation>
    </message>
    <message>
        <source>No findings</source>
        <translation>未发现问题</translation>
    </message>
    <message>
        <source>Too little data to judge</source>
        <translation>数据不足，暂无法判断</translation>
    </message>
    <message>
        <source>Advice: %1</source>
        <translation>建议：%1</translation>
    </message>
    <message>
        <source>The trial has started on %1.</source>
        <translation>已在 %1 上开始试运行。</translation>
    </message>
    <message>
        <source>Instances</source>
        <translation>实例</translation>
    </message>
    <message>
        <source>Instance</source>
        <translation>实例</translation>
    </message>
    <message>
        <source>Other differences</source>
        <translation>其他差异</translation>
    </message>
    <message>
        <source>The pool is gone.</source>
        <translation>线程池已不存在。</translation>
    </message>
    <message>
        <source>Select all instances</source>
        <translation>选择全部实例</translation>
    </message>
    <message>
        <source>Audit log</source>
        <translation>审计日志</translation>
    </message>
    <message>
        <source>When</source>
        <translation>时间</translation>
    </message>
    <message>
        <source>What</source>
        <translation>操作</translation>
    </message>
    <message>
        <source>Change</source>
        <translation>变更</translation>
    </message>
    <message>
        <source>Nobody has changed this pool yet. Every change will be listed here.</source>
        <translation>还没有人修改过此线程池。每次变更都会列在这里。</translation>
    </message>
    <message>
        <source>the program</source>
        <translation>程序</translation>
    </message>
    <message>
        <source>undone</source>
        <translation>已撤销</translation>
    </message>
    <message>
        <source>Remove from the list</source>
        <translation>从列表中移除</translation>
    </message>
    <message>
        <source>process %1</source>
        <translation>进程 %1</translation>
    </message>
    <message>
        <source>Recording</source>
        <translation>录制回放</translation>
    </message>
    <message>
        <source>%1: %2, since %3</source>
        <translation>%1：%2，始于 %3</translation>
    </message>
    <message>
        <source>Silenced until %1</source>
        <translation>静默至 %1</translation>
    </message>
    <message>
        <source>Its history stays, and it will be live again when it returns.</source>
        <translation>历史数据仍会保留，线程池恢复后将继续实时显示。</translation>
    </message>
    <message>
        <source>%1: last heard at %2</source>
        <translation>%1：最后通信于 %2</translation>
    </message>
    <message>
        <source>The pool cannot be read on %1</source>
        <translation>无法读取 %1 上的线程池</translation>
    </message>
    <message>
        <source>The agent on %1 has a problem</source>
        <translation>%1 上的代理有问题</translation>
    </message>
    <message>
        <source>How instances are charted</source>
        <translation>实例的绘图方式</translation>
    </message>
    <message>
        <source>Total</source>
        <translation>合计</translation>
    </message>
    <message>
        <source>Each</source>
        <translation>逐个</translation>
    </message>
    <message>
        <source>Silence alarms</source>
        <translation>静默告警</translation>
    </message>
    <message>
        <source>Views of the pool</source>
        <translation>线程池视图</translation>
    </message>
    <message>
        <source>Detail</source>
        <translation>详情</translation>
    </message>
    <message>
        <source>Time range</source>
        <translation>时间范围</translation>
    </message>
    <message>
        <source>Save or export</source>
        <translation>保存或导出</translation>
    </message>
    <message>
        <source>Save this range as a recording…</source>
        <translation>将此时间范围保存为录制文件…</translation>
    </message>
    <message>
        <source>Export this range as CSV…</source>
        <translation>将此时间范围导出为 CSV…</translation>
    </message>
    <message>
        <source>Export this view as PNG…</source>
        <translation>将此视图导出为 PNG…</translation>
    </message>
    <message>
        <source>Show all</source>
        <translation>显示全部</translation>
    </message>
    <message>
        <source>Show the whole recording (L)</source>
        <translation>显示整个录制 (L)</translation>
    </message>
    <message>
        <source>Pause</source>
        <translation>暂停</translation>
    </message>
    <message>
        <source>Hold the charts still (P). Drag across them to zoom.</source>
        <translation>暂停图表 (P)。在图表上拖动可放大。</translation>
    </message>
    <message>
        <source>Go live</source>
        <translation>回到实时</translation>
    </message>
    <message>
        <source>Back to the present (L)</source>
        <translation>回到当前时间 (L)</translation>
    </message>
    <message>
        <source>Save</source>
        <translation>保存</translation>
    </message>
    <message>
        <source>Saved %1</source>
        <translation>已保存 %1</translation>
    </message>
    <message>
        <source>%1 was not saved: %2</source>
        <translation>未能保存 %1：%2</translation>
    </message>
    <message>
        <source>Poolscope recording</source>
        <translation>Poolscope 录制文件</translation>
    </message>
    <message>
        <source>Keep</source>
        <translation>保留</translation>
    </message>
    <message>
        <source>The trial was kept.</source>
        <translation>已保留试运行的设置。</translation>
    </message>
    <message>
        <source>Revert now</source>
        <translation>立即还原</translation>
    </message>
    <message>
        <source>The trial was reverted.</source>
        <translation>已还原试运行的设置。</translation>
    </message>
    <message>
        <source>Trial: reverts in %1</source>
        <translation>试运行：%1 后还原</translation>
    </message>
    <message>
        <source>Before the trial → during it</source>
        <translation>试运行前 → 试运行期间</translation>
    </message>
    <message>
        <source>This is a recording, so nothing can be changed.</source>
        <translation>这是录制回放，无法修改。</translation>
    </message>
    <message>
        <source>The console is locked. Unlock it with Ctrl+L to make changes.</source>
        <translation>控制台已锁定。按 Ctrl+L 解锁后才能修改。</translation>
    </message>
    <message>
        <source>This agent knows you (%1) as a viewer. Its owner can make you an operator in its clients file.</source>
        <translation>你（%1）在此代理上只有查看权限。其负责人可在 clients 文件中将你设为 operator。</translation>
    </message>
    <message>
        <source>The instance is not live. These are its last known values.</source>
        <translation>实例不在线，显示的是最后已知的值。</translation>
    </message>
    <message>
        <source>It failed on %1 of %2 instances.</source>
        <translation>%2 个实例中有 %1 个失败。</translation>
    </message>
    <message>
        <source>Nothing was undone, because the log of %1 cannot be read: %2</source>
        <translation>无法读取 %1 的日志，因此未撤销任何变更：%2</translation>
    </message>
    <message>
        <source>You have no change to undo here.</source>
        <translation>这里没有你可以撤销的变更。</translation>
    </message>
    <message>
        <source>Undone on %1: %2</source>
        <translation>已在 %1 上撤销：%2</translation>
    </message>
    <message>
        <source>Search</source>
        <translation>搜索</translation>
    </message>
    <message>
        <source>Export the settings</source>
        <translation>导出设置</translation>
    </message>
    <message>
        <source>What differs from the code, with who changed it and why. Once a release has these values, the overrides give way to it.</source>
        <translation>与代码不同的设置，以及修改人和原因。新版本采用这些值后，覆盖值会自动失效。</translation>
    </message>
    <message>
        <source>Nothing differs from the code.</source>
        <translation>没有与代码不同的设置。</translation>
    </message>
    <message>
        <source>Close</source>
        <translation>关闭</translation>
    </message>
    <message>
        <source>Try it on one instance, watch what it does, then apply it to the rest.</source>
        <translation>先在一个实例上试用并观察效果，再应用到其余实例。</translation>
    </message>
    <message>
        <source>Each reverts after %1 unless you keep the trial.</source>
        <translation>除非保留试运行，否则各实例将在 %1 后还原。</translation>
    </message>
    <message>
        <source>Not sent</source>
        <translation>未发送</translation>
    </message>
    <message>
        <source>Pending</source>
        <translation>等待确认</translation>
    </message>
    <message>
        <source>Rolled back</source>
        <translation>已回滚</translation>
    </message>
    <message>
        <source>Still applied</source>
        <translation>仍然生效</translation>
    </message>
    <message>
        <source>Change %1 on every instance</source>
        <translation>在所有实例上修改 %1</translation>
    </message>
    <message>
        <source>Result</source>
        <translation>结果</translation>
    </message>
    <message>
        <source>Effect</source>
        <translation>效果</translation>
    </message>
    <message>
        <source>Roll back</source>
        <translation>回滚</translation>
    </message>
    <message>
        <source>Bound this queue?</source>
        <translation>要为此队列设置上限吗？</translation>
    </message>
    <message>
        <source>Bound it</source>
        <translation>设置上限</translation>
    </message>
    <message>
        <source>Has these values already</source>
        <translation>已经是这些值</translation>
    </message>
    <message>
        <source>In force on %1 of %2 instances</source>
        <translation>已在 %2 个实例中的 %1 个上生效</translation>
    </message>
    <message numerus="yes">
        <source>It failed on %n instance(s). Retry, or roll back the others.</source>
        <translation>
            <numerusform>有 %n 个实例失败。可以重试，或回滚其余实例。</numerusform>
        </translation>
    </message>
    <message>
        <source>Try on %1 first</source>
        <translation>先在 %1 上试用</translation>
    </message>
    <message>
        <source>Apply to all %1</source>
        <translation>应用到全部 %1 个</translation>
    </message>
    <message>
        <source>Apply to the other %1</source>
        <translation>应用到其余 %1 个</translation>
    </message>
    <message>
        <source>Retry %1 failed</source>
        <translation>重试失败的 %1 个</translation>
    </message>
    <message>
        <source>Cancel</source>
        <translation>取消</translation>
    </message>
    <message>
        <source>Changed by %1 at %2</source>
        <translation>由 %1 于 %2 修改</translation>
    </message>
    <message>
        <source>Reason: %1</source>
        <translation>原因：%1</translation>
    </message>
    <message>
        <source>The code has %1</source>
        <translation>代码中的值为 %1</translation>
    </message>
    <message>
        <source>Reset %1</source>
        <translation>重置 %1</translation>
    </message>
    <message>
        <source>mixed</source>
        <translation>不一致</translation>
    </message>
    <message>
        <source>differs: %1</source>
        <translation>不一致：%1</translation>
    </message>
    <message>
        <source>from the code</source>
        <translation>来自代码</translation>
    </message>
    <message>
        <source>%1 · code has %2</source>
        <translation>%1 · 代码中为 %2</translation>
    </message>
    <message>
        <source>fixed</source>
        <translation>不可改</translation>
    </message>
    <message>
        <source>The change was not applied</source>
        <translation>变更未生效</translation>
    </message>
    <message>
        <source>The agent answers again, and has the values shown.</source>
        <translation>代理已恢复应答，其当前值如上所示。</translation>
    </message>
    <message>
        <source>Draft</source>
        <translation>草稿</translation>
    </message>
    <message>
        <source>Nothing was changed</source>
        <translation>未做任何修改</translation>
    </message>
    <message>
        <source>Applied, with a warning</source>
        <translation>已生效，但有警告</translation>
    </message>
    <message>
        <source>Someone else changed this pool first</source>
        <translation>其他人已先修改了此线程池</translation>
    </message>
    <message>
        <source>The change may or may not be in force. The next sample will tell.</source>
        <translation>无法确定变更是否生效，下一次采样后即可确认。</translation>
    </message>
    <message>
        <source>The queue is unbounded in the program&apos;s code, so the program may never expect a task to be rejected. With a bound, it can lose work or block.</source>
        <translation>此队列在程序代码中是无界的，程序可能从未考虑任务被拒绝的情况。设置上限后可能丢失任务或发生阻塞。</translation>
    </message>
    <message>
        <source>Settings</source>
        <translation>设置</translation>
    </message>
    <message>
        <source>How changes apply</source>
        <translation>变更的生效方式</translation>
    </message>
    <message>
        <source>Lasting</source>
        <translation>长期</translation>
    </message>
    <message>
        <source>Alarm thresholds</source>
        <translation>告警阈值</translation>
    </message>
    <message>
        <source>Other settings</source>
        <translation>其他设置</translation>
    </message>
    <message>
        <source>Revert your latest change to this pool</source>
        <translation>撤销你对此线程池的最近一次变更</translation>
    </message>
    <message>
        <source>Reset all</source>
        <translation>全部重置</translation>
    </message>
    <message>
        <source>Remove every override of this pool</source>
        <translation>移除此线程池的所有覆盖值</translation>
    </message>
    <message>
        <source>Export</source>
        <translation>导出</translation>
    </message>
    <message>
        <source>Show what differs from the code, ready to become a commit</source>
        <translation>显示与代码不同的设置，可直接用于提交</translation>
    </message>
    <message>
        <source>Length of the trial</source>
        <translation>试运行时长</translation>
    </message>
    <message>
        <source>Review…</source>
        <translation>审阅…</translation>
    </message>
    <message>
        <source>Start trial</source>
        <translation>开始试运行</translation>
    </message>
    <message>
        <source>Discard</source>
        <translation>放弃</translation>
    </message>
    <message>
        <source>Nothing is sent to the instances until you have reviewed the change.</source>
        <translation>审阅变更之前，不会向实例发送任何内容。</translation>
    </message>
    <message>
        <source>Set the values to try. They revert by themselves unless you keep them.</source>
        <translation>请设置要试用的值。除非选择保留，否则会自动还原。</translation>
    </message>
    <message>
        <source>Overview, alarms</source>
        <translation>总览、告警</translation>
    </message>
    <message>
        <source>Find a pool; Enter opens the first</source>
        <translation>查找线程池；按 Enter 打开第一个</translation>
    </message>
    <message>
        <source>Charts, detail, instances, audit log</source>
        <translation>图表、详情、实例、审计日志</translation>
    </message>
    <message>
        <source>Pause the charts; back to live</source>
        <translation>暂停图表；回到实时</translation>
    </message>
    <message>
        <source>On the charts: pan and zoom</source>
        <translation>在图表上：平移和缩放</translation>
    </message>
    <message>
        <source>On a slider: one step, or eight</source>
        <translation>在滑块上：移动一格或八格</translation>
    </message>
    <message>
        <source>Cancel a drag, and restore the value</source>
        <translation>取消拖动并恢复原值</translation>
    </message>
    <message>
        <source>Undo my latest change</source>
        <translation>撤销我的最近一次变更</translation>
    </message>
    <message>
        <source>Lock or unlock the console</source>
        <translation>锁定或解锁控制台</translation>
    </message>
    <message>
        <source>Save the range as a recording, or as CSV</source>
        <translation>将时间范围保存为录制文件或 CSV</translation>
    </message>
    <message>
        <source>Keyboard shortcuts</source>
        <translation>键盘快捷键</translation>
    </message>
    <message>
        <source>Find a pool</source>
        <translation>查找线程池</translation>
    </message>
    <message>
        <source>Open a recording…</source>
        <translation>打开录制文件…</translation>
    </message>
    <message>
        <source>As the desktop</source>
        <translation>跟随系统</translation>
    </message>
    <message>
        <source>Theme</source>
        <translation>主题</translation>
    </message>
    <message>
        <source>Light</source>
        <translation>浅色</translation>
    </message>
    <message>
        <source>Dark</source>
        <translation>深色</translation>
    </message>
    <message>
        <source>Language</source>
        <translation>语言</translation>
    </message>
    <message>
        <source>Desktop notifications</source>
        <translation>桌面通知</translation>
    </message>
    <message>
        <source>All alarms</source>
        <translation>所有告警</translation>
    </message>
    <message>
        <source>Critical alarms only</source>
        <translation>仅严重告警</translation>
    </message>
    <message>
        <source>None</source>
        <translation>不通知</translation>
    </message>
    <message>
        <source>Quit</source>
        <translation>退出</translation>
    </message>
    <message>
        <source>Connect to an agent</source>
        <translation>连接到代理</translation>
    </message>
    <message>
        <source>Connections</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>Address</source>
        <translation>地址</translation>
    </message>
    <message>
        <source>Remove</source>
        <translation>移除</translation>
    </message>
    <message>
        <source>Connect</source>
        <translation>连接</translation>
    </message>
    <message>
        <source>No remote connections yet. They are remembered, for poolscopectl too.</source>
        <translation>还没有远程连接。添加的连接会被记住，poolscopectl 也可使用。</translation>
    </message>
    <message>
        <source>Your key</source>
        <translation>你的密钥</translation>
    </message>
    <message>
        <source>Your key cannot be read</source>
        <translation>无法读取你的密钥</translation>
    </message>
    <message>
        <source>That is not an agent&apos;s address</source>
        <translation>这不是代理的地址</translation>
    </message>
    <message>
        <source>The connection could not be remembered</source>
        <translation>无法保存此连接</translation>
    </message>
    <message>
        <source>The connection could not be removed</source>
        <translation>无法移除此连接</translation>
    </message>
    <message>
        <source>The demo, %1, failed: %2</source>
        <translation>演示程序 %1 运行失败：%2</translation>
    </message>
    <message>
        <source>Open a recording</source>
        <translation>打开录制文件</translation>
    </message>
    <message>
        <source>All files</source>
        <translation>所有文件</translation>
    </message>
    <message>
        <source>Apps, instances and pools</source>
        <translation>应用、实例和线程池</translation>
    </message>
    <message>
        <source>Lock the console (Ctrl+L)</source>
        <translation>锁定控制台 (Ctrl+L)</translation>
    </message>
    <message>
        <source>Menu (F10)</source>
        <translation>菜单 (F10)</translation>
    </message>
    <message>
        <source>Instances in this state</source>
        <translation>处于此状态的实例数</translation>
    </message>
    <message>
        <source>Locked: read-only</source>
        <translation>已锁定：只读</translation>
    </message>
    <message>
        <source>Looking for agents</source>
        <translation>正在查找代理</translation>
    </message>
    <message>
        <source>All instances</source>
        <translation>全部实例</translation>
    </message>
    <message>
        <source>It is gone, without a goodbye</source>
        <translation>实例未正常退出便失去联系</translation>
    </message>
    <message>
        <source>Fired</source>
        <translation>已触发</translation>
    </message>
    <message>
        <source>Resolved</source>
        <translation>已恢复</translation>
    </message>
    <message>
        <source>Closed</source>
        <translation>已关闭</translation>
    </message>
    <message>
        <source>Replaced</source>
        <translation>已替换</translation>
    </message>
    <message>
        <source>It lasted %1</source>
        <translation>持续了 %1</translation>
    </message>
    <message>
        <source>History</source>
        <translation>历史</translation>
    </message>
    <message>
        <source>Event</source>
        <translation>事件</translation>
    </message>
    <message>
        <source>No alarm has fired since this console started. Earlier ones are marked on each pool&apos;s charts.</source>
        <translation>控制台启动以来没有触发过告警。更早的告警标记在各线程池的图表上。</translation>
    </message>
    <message numerus="yes">
        <source>%n alarm(s) fired</source>
        <translation>
            <numerusform>%n 个告警已触发</numerusform>
        </translation>
    </message>
    <message numerus="yes">
        <source>%n alarm(s) resolved</source>
        <translation>
            <numerusform>%n 个告警已恢复</numerusform>
        </translation>
    </message>
    <message>
        <source>and %1 more</source>
        <translation>另有 %1 个</translation>
    </message>
    <message>
        <source>Process started</source>
        <translation>进程启动</translation>
    </message>
    <message>
        <source>The agents answer, but their programs have published no pool yet.</source>
        <translation>代理已应答，但程序尚未发布任何线程池。</translation>
    </message>
    <message>
        <source>No agent has answered yet. Check that the service is running. If it runs as another user, connect through a command that ends in sudo.</source>
        <translation>还没有代理应答。请确认服务正在运行；如果它以其他用户身份运行，请通过以 sudo 结尾的命令连接。</translation>
    </message>
    <message>
        <source>Watch another machine, container or user</source>
        <translation>观察其他机器、容器或用户的服务</translation>
    </message>
    <message>
        <source>Go through ssh, kubectl or sudo, with no restart. Or paste an agent&apos;s address.</source>
        <translation>通过 ssh、kubectl 或 sudo 连接，无需重启；也可以粘贴代理的地址。</translation>
    </message>
    <message>
        <source>A backlog of up to %1 tasks of %2 each needs more threads</source>
        <translation>积压最多达 %1 个任务，每个耗时 %2，需要更多线程</translation>
    </message>
    <message>
        <source>The saved connections cannot be read: %1</source>
        <translation>无法读取已保存的连接：%1</translation>
    </message>
    <message>
        <source>Your own agents on this machine appear by themselves.</source>
        <translation>本机上属于你的代理会自动出现。</translation>
    </message>
    <message>
        <source>Address or command</source>
        <translation>地址或命令</translation>
    </message>
    <message>
        <source>How to connect</source>
        <translation>连接方式</translation>
    </message>
    <message>
        <source>By address</source>
        <translation>通过地址</translation>
    </message>
    <message>
        <source>Through a command</source>
        <translation>通过命令</translation>
    </message>
    <message>
        <source>Command</source>
        <translation>命令</translation>
    </message>
    <message>
        <source>Runs poolscopectl relay there, with no restart and no key. For a pod: kubectl exec -i web-1 --</source>
        <translation>在对端运行 poolscopectl relay，无需重启，也无需密钥。连接 Pod：kubectl exec -i web-1 --</translation>
    </message>
    <message>
        <source>A service that was started with POOLSCOPE_LISTEN logs its address.</source>
        <translation>设置了 POOLSCOPE_LISTEN 的服务会在启动时把地址写入日志。</translation>
    </message>
    <message>
        <source>To connect by address, send this line to the agent&apos;s owner, for its clients file. It holds no secret.</source>
        <translation>通过地址连接前，请把这一行发给代理的负责人，加入其 clients 文件。其中不含任何机密。</translation>
    </message>
    <message>
        <source>That command cannot be used</source>
        <translation>无法使用此命令</translation>
    </message>
    <message>
        <source>the relay</source>
        <translation>中继</translation>
    </message>
    <message>
        <source>%1, since %2</source>
        <translation>%1，始于 %2</translation>
    </message>
    <message>
        <source>The recording holds no change to this pool.</source>
        <translation>录制文件中没有此线程池的变更。</translation>
    </message>
    <message>
        <source>The log has not been read yet.</source>
        <translation>尚未读取到日志。</translation>
    </message>
    <message>
        <source>Estimated wait time</source>
        <translation>等待时间（估算）</translation>
    </message>
</context>
</TS>
