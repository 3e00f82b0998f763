# What the scripts beside this file share. They run in the project's folder.

# configure BUILD [CMAKE_ARGUMENT...]
configure() {
    cmake -S . -G Ninja --log-level=WARNING -B "$@"
}

configure_with_python() {
    configure "$@" -DHWFAST_PYTHON=ON -DPython_EXECUTABLE="$(command -v python)" \
        -Dpybind11_DIR="$(python -m pybind11 --cmakedir)"
}

# compile BUILD TARGET...
compile() (
    build=$1
    shift
    cmake --build "$build" --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" --target "$@"
)

# Makes `python -S` import hwfast with a build's extension module, and leaves the installed package
# as it is. Without -S, an editable install's import hook would redirect to the ordinary build.
use_package_of() {
    rm -rf "$1/package"
    mkdir "$1/package"
    cp -R src/hwfast "$1/package"
    cp "$1"/_core*.so "$1/package/hwfast"
    PYTHONPATH="$1/package:$(python -c 'import site; print(*site.getsitepackages(), sep=":")')"
    export PYTHONPATH
}
