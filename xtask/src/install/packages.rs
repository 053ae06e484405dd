//! The files by which pkg-config and CMake find a library. Their paths are relative to themselves.

use super::build::Built;

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub const CMAKE_CONFIG: &str = r#"get_filename_component(Magpie_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
file(GLOB Magpie_TARGET_FILES "${CMAKE_CURRENT_LIST_DIR}/*-targets.cmake" "${CMAKE_CURRENT_LIST_DIR}/*-functions.cmake")
foreach(Magpie_TARGET_FILE IN LISTS Magpie_TARGET_FILES)
  include("${Magpie_TARGET_FILE}")
endforeach()
"#;

/// Any later version can stand for an earlier one.
pub fn cmake_version() -> String {
    format!(
        r#"set(PACKAGE_VERSION "{VERSION}")
if(NOT PACKAGE_VERSION VERSION_LESS PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_COMPATIBLE TRUE)
endif()
if(PACKAGE_VERSION VERSION_EQUAL PACKAGE_FIND_VERSION)
  set(PACKAGE_VERSION_EXACT TRUE)
endif()
"#
    )
}

pub(super) fn cmake_targets(Built { library, system_libraries, .. }: &Built) -> String {
    let (name, shared, archive) = (library.name, library.versioned_name(), library.archive_name());
    let system_libraries = system_libraries.replace(" -", ";-");
    format!(
        r#"if(NOT TARGET Magpie::{name})
  add_library(Magpie::{name} SHARED IMPORTED)
  set_target_properties(Magpie::{name} PROPERTIES
    IMPORTED_LOCATION "${{Magpie_PREFIX}}/lib/{shared}"
    INTERFACE_INCLUDE_DIRECTORIES "${{Magpie_PREFIX}}/include")
  add_library(Magpie::{name}-static STATIC IMPORTED)
  set_target_properties(Magpie::{name}-static PROPERTIES
    IMPORTED_LOCATION "${{Magpie_PREFIX}}/lib/{archive}"
    INTERFACE_INCLUDE_DIRECTORIES "${{Magpie_PREFIX}}/include"
    INTERFACE_LINK_LIBRARIES "{system_libraries}")
endif()
"#
    )
}

pub(super) fn pkg_config(Built { library, system_libraries, .. }: &Built) -> String {
    let (name, description, stem) = (library.name, library.description, library.stem());
    format!(
        "prefix=${{pcfiledir}}/../..
libdir=${{prefix}}/lib
includedir=${{prefix}}/include

Name: {name}
Description: {description}
Version: {VERSION}
Cflags: -I${{includedir}}
Libs: -L${{libdir}} -l{stem}
Libs.private: {system_libraries}
"
    )
}
