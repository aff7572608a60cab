#!/usr/bin/env bash
# Uses Poolscope from outside its checkout. Usage: install_test.sh installed|fetched BUILD_FOLDER
set -euo pipefail
source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build_dir=$2
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill; rm -rf "$scratch"' EXIT
cd "$scratch"
export POOLSCOPE_HOME=$scratch/home

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

eventually() {
  local deadline=$((SECONDS + 60))
  until "$@" &>/dev/null; do
    ((SECONDS < deadline)) || fail "$*"
    sleep 0.05
  done
}

# build_readme_example [CMAKE_OPTION...]
build_readme_example() {
  cp -r "$source_dir/tests/install/consumer" .
  # shellcheck disable=SC2016  # The backticks are Markdown's.
  sed -n '/^```cpp$/,/^```$/{/^```/!p}' "$source_dir/README.md" >consumer/main.cpp
  cmake -S consumer -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    -DCMAKE_CXX_FLAGS='-Wall -Wextra -Werror' "$@"
  cmake --build build
  [[ $(build/checkout) == 42 ]] || fail "the README's example"
}

installed() {
  cmake --install "$build_dir" --prefix first >/dev/null
  mv first prefix
  PATH=$scratch/prefix/bin:$PATH
  build_readme_example -DCMAKE_PREFIX_PATH="$scratch/prefix"

  if ldd build/checkout build/follower prefix/bin/poolscopectl | grep -E 'Qt|curl'; then
    fail "needless libraries"
  fi
  # The standard library's templates are always visible.
  if nm -DC --defined-only build/libplugin.so | grep -E 'nlohmann|flatbuffers|zmq|fmt::'; then
    fail "a plug-in exports the agent's dependencies"
  fi
  if find prefix -name '*.a' -exec nm -gC --defined-only {} + | grep ' [TDBR] ' | grep -v poolscope; then
    fail "the libraries define names that are not their own"
  fi

  if [[ -x prefix/bin/poolscope ]]; then
    QT_QPA_PLATFORM=offscreen poolscope --demo &
  else
    poolscope-demo &
  fi
  eventually poolscopectl list demo/orders
  if [[ -f prefix/lib/libpoolscope_jvm.so ]]; then
    java "$source_dir/tests/soak/SoakHost.java" >java.log &
    eventually grep -q port java.log
    poolscopectl attach $! --app attached
    poolscopectl list attached
    grep -qF "$scratch/prefix/" /proc/$!/maps || fail "attach used another library"
  fi
  grep -qF '\-\-trial DURATION' prefix/share/man/man1/poolscopectl.1 || fail "the manual page"

  # shellcheck source=/dev/null
  source prefix/share/bash-completion/completions/poolscopectl
  local typed wanted
  while IFS='|' read -r typed wanted; do
    COMP_LINE="poolscopectl $typed"
    COMP_POINT=${#COMP_LINE}
    _poolscopectl poolscopectl "${typed##* }" 2>/dev/null || true
    [[ ${COMPREPLY[*]} == "$wanted" ]] || fail "\"$typed\" completes to \"${COMPREPLY[*]}\""
  done <<'END'
si|silence
set --reason why demo/or|demo/orders
set --reason 'sale at noon' demo/or|demo/orders
set demo/orders core=1 cap|capacity=
set demo/orders --tr|--trial
END
}

fetched() {
  git init -q -b main --bare repository
  git --git-dir=repository --work-tree="$source_dir" add -A
  git --git-dir=repository --work-tree="$source_dir" -c user.name=test -c user.email=test \
    commit -qm copy
  build_readme_example -DPOOLSCOPE_URL="file://$scratch/repository"

  if grep -E '^(Qt6|GTest)_DIR|^CMAKE_BUILD_TYPE:STRING=.' build/CMakeCache.txt; then
    fail "it looked for Qt or GoogleTest, or chose a build type"
  fi
  if grep '"command".*consumer/main.cpp' build/compile_commands.json |
    sed 's/-Wall -Wextra -Werror\|-fPIC\|-Dplugin_EXPORTS//g' | grep -E ' -[WfODm]'; then
    fail "it imposed flags"
  fi
}

"$1"
