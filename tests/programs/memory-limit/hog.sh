#!/bin/sh
exec dd if=/dev/zero of=/dev/null bs=80M count=100
