import "./charts.js";
import "./forms.js";

// The sign-in pages have no frame, and need none of these.
if (document.getElementById("pulse")) {
  for (const name of ["keys", "live", "theme", "tips"]) import(`./${name}.js`);
}
