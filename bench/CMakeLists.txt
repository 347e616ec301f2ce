# From the ground floor up.
foreach(folder IN ITEMS machine inputs oracle cases peers user_code functions conformance catalogue
    measure worker results select tune export cli)
  add_subdirectory(${folder})
endforeach()
