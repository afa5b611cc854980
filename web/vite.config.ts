import { defineConfig } from "vite";

export default defineConfig({
  root: "playground",
  // Relative addresses let the page work in any folder of any server.
  base: "./",
  build: { outDir: "../site", emptyOutDir: true, target: "es2022", license: { fileName: "licenses.txt" } },
  worker: { format: "es" },
  preview: { host: "127.0.0.1" },
});
