rb_package_test(function .)
