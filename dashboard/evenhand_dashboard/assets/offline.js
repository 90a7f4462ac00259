// Announces a request that fails, since old numbers under new controls would mislead.
(() => {
  const send = window.fetch;
  const announce = (failed) => document.documentElement.classList.toggle("offline", failed);

  window.fetch = async (...request) => {
    try {
      const response = await send(...request);
      announce(response.status >= 500);
      if (response.status === 401) location.reload(); // which leads to the sign-in page, and back here
      return response;
    } catch (error) {
      announce(true);
      throw error;
    }
  };
})();
