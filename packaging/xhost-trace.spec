# The same for every system, so that one PATH line fits all.
%global home %{_prefix}/lib/xhost-trace
%global __provides_exclude_from ^%{home}/plugins/
# It would take the DWARF that --check-plugin reads from specimen.elf. cmake strips the rest.
%global __brp_strip %{nil}

Name:           xhost-trace
Version:        1.1.0
Release:        1%{?dist}
Summary:        Analyser of function traces and perf samples
License:        MIT
Source0:        %{name}-%{version}.tar.gz

BuildRequires:  binutils-devel cmake >= 3.20 gawk gcc make scdoc /usr/bin/protoc-c
BuildRequires:  pkgconfig(babeltrace2) pkgconfig(inih) pkgconfig(libdw) pkgconfig(libelf)
BuildRequires:  pkgconfig(libprotobuf-c) pkgconfig(libzstd) pkgconfig(sqlite3) pkgconfig(yajl)
BuildRequires:  pkgconfig(libdeflate) pkgconfig(liblzma) pkgconfig(libmicrohttpd)
BuildRequires:  pkgconfig(yaml-0.1) pkgconfig(zlib)

%description
xhost reads function traces, perf recordings and other profiles once, and feeds
them to plugins: latency tables, call trees and graphs, flame graphs, timelines,
heat maps, comparisons of runs, and profiles for compilers.

The command is xhost-trace. It has nothing to do with the xhost of X11.

%package devel
Summary:        Plugin SDK for xhost-trace
Requires:       %{name}%{?_isa} = %{version}-%{release}

%description devel
The headers, the static library, the CMake and pkg-config files, an example
plugin, and what xhost-trace --check-plugin needs.

%package ctf
Summary:        LTTng reader for xhost-trace
Requires:       %{name}%{?_isa} = %{version}-%{release}

%description ctf
Lets xhost-trace read LTTng traces, which are in the Common Trace Format.

%package fleet
Summary:        Cluster driver for xhost-trace
BuildArch:      noarch
Requires:       %{name} = %{version}-%{release}
Requires:       python3dist(distributed)

%description fleet
xhost-fleet summarises many traces on a Dask cluster, and merges the summaries
into one.

%prep
%setup -q

# Plain cmake, because its rpm macros differ between distributions.
%build
%set_build_flags
cmake -S . -B build -DCMAKE_BUILD_TYPE=None -DCMAKE_INSTALL_PREFIX=%{_prefix} \
  -DCMAKE_INSTALL_LIBDIR=%{_lib} -DXHOST_SHORT_NAME=OFF
cmake --build build %{?_smp_mflags}

%install
DESTDIR=%{buildroot} cmake --install build %{!?_enable_debug_packages:--strip}

%files
%license LICENSE
%{_bindir}/xhost-trace
%{home}
%exclude %{home}/plugins/ctf.so
%exclude %{home}/plugins/specimen.elf
%{_mandir}/man?/xhost-*
%exclude %{_mandir}/man1/xhost-ctf.1*
%exclude %{_mandir}/man1/xhost-fleet.1*
%{_datadir}/bash-completion
%{_datadir}/zsh
%doc %{_datadir}/doc/xhost-trace
%dir %{_datadir}/xhost-trace
%{_datadir}/xhost-trace/config

%files devel
%{_includedir}/xhost
%{_libdir}/cmake/xhost
%{_libdir}/libxhost-sdk.a
%{_libdir}/pkgconfig/xhost.pc
%{home}/plugins/specimen.elf
%{_datadir}/xhost-trace/example

%files ctf
%{home}/plugins/ctf.so
%{_mandir}/man1/xhost-ctf.1*

%files fleet
%{_bindir}/xhost-fleet
%{_mandir}/man1/xhost-fleet.1*
