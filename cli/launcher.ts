#!/usr/bin/env node
import { compileMain } from './compile-main.ts';

void compileMain(import.meta.dirname, process.argv[2])
  .main(process.argv.slice(2))
  .then((code) => {
    process.exitCode = code;
  });
