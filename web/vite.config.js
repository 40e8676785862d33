import { defineConfig } from "vite";

export default defineConfig({
  // Relative addresses, so that the site works from any folder of any static host.
  base: "./",
  assetsInclude: ["**/*.xlsx"],
  worker: { format: "es" },
  build: {
    outDir: "../dist/playground",
    emptyOutDir: true,
    license: { fileName: "licenses.md" },
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
    rolldownOptions: { checks: { pluginTimings: false } },
  },
});
