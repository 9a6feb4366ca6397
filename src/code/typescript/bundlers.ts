/** The settings of bundlers and frameworks, which can give folders other names. */
export const BUNDLER_CONFIG =
  /^(vite|vitest|webpack|rspack|rsbuild|rollup|svelte|nuxt|next|astro|vue|craco|metro|babel)(\.[\w-]+)+\.[cm]?[jt]s$|^\.babelrc/;
