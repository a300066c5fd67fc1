#!/bin/sh
exec yes
