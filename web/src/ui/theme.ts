const THEME_KEY = "fieldwright.theme";

/** The theme follows the system's until the button is pressed. */
export function setUpTheme(button: HTMLElement): void {
  const system = matchMedia("(prefers-color-scheme: dark)");
  let chosen: string | null = null;
  const current = () => chosen ?? (system.matches ? "dark" : "light");

  function show(): void {
    document.documentElement.dataset.theme = current();
    button.textContent = current() === "dark" ? "Light theme" : "Dark theme";
  }

  try {
    chosen = localStorage.getItem(THEME_KEY);
  } catch {
    // Storage is blocked, so a choice lasts only for the visit.
  }
  button.addEventListener("click", () => {
    chosen = current() === "dark" ? "light" : "dark";
    show();
    localStorage.setItem(THEME_KEY, chosen);
  });
  system.addEventListener("change", show);
  show();
}
