# What `cmake --install` installs, and the Debian package that `cpack` makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
option(PEEP_ALIVE_LINKS "Install alive-tv and alive as links to peepverify" OFF)

install(TARGETS ${tools})
install(TARGETS peep EXPORT peep INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES include/peep.h TYPE INCLUDE)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

foreach(tool ${tools})
  add_custom_command(TARGET ${tool} POST_BUILD VERBATIM
    COMMAND ${CMAKE_COMMAND} -DTOOL=$<TARGET_FILE:${tool}> -DOUTPUT=${tool}.1
            -DVERSION=${PROJECT_VERSION} -DDOCS=${CMAKE_INSTALL_DOCDIR}
            -P ${CMAKE_CURRENT_LIST_DIR}/man_page.cmake)
  install(FILES ${PROJECT_BINARY_DIR}/${tool}.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endforeach()
foreach(name ${tools} peepc++)
  install(FILES packaging/completion.bash RENAME ${name}
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
endforeach()

add_custom_command(TARGET peepcc POST_BUILD VERBATIM
  COMMAND ${CMAKE_COMMAND} -E create_symlink peepcc $<TARGET_FILE_DIR:peepcc>/peepc++)
add_dependencies(peepcc peepopt peepverify)
install(FILES ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/peepc++ TYPE BIN)
file(CREATE_LINK peepcc.1 ${PROJECT_BINARY_DIR}/peepc++.1 SYMBOLIC)
install(FILES ${PROJECT_BINARY_DIR}/peepc++.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

if(PEEP_ALIVE_LINKS)
  foreach(name alive-tv alive)
    file(CREATE_LINK peepverify ${PROJECT_BINARY_DIR}/${name} SYMBOLIC)
    install(FILES ${PROJECT_BINARY_DIR}/${name} TYPE BIN)
  endforeach()
endif()

# Both descriptions of the library find it from their own place, so the prefix can move.
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/peep)
install(EXPORT peep NAMESPACE peep:: FILE peep-config.cmake DESTINATION ${package_dir})
write_basic_package_version_file(peep-config-version.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/peep-config-version.cmake DESTINATION ${package_dir})
file(RELATIVE_PATH pc_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(packaging/peep.pc.in peep.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/peep.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The peep maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "peephole optimizer that proves every rewrite")
set(CPACK_PACKAGE_DESCRIPTION
    "peepopt optimizes LLVM IR, MLIR and GlobalISel MIR, and peepcc runs it in a\n\
build. peepverify checks rewrites, rules and LLVM's passes, peeprule makes rules\n\
from examples, and peepfuzz hunts for miscompilations. Includes libpeep.")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "llvm, clang")
include(CPack)
